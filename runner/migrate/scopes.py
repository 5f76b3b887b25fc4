"""What each name in a FROM clause stands for, by GoogleSQL's scoping rules."""

from collections.abc import Iterator
from typing import cast

from sqlglot import exp

from runner.migrate.text import Text, span_of


def from_items(select: exp.Expr) -> list[exp.Expr]:
    """The tables, subqueries and arrays that a SELECT or a MERGE reads, in order."""
    if isinstance(select, exp.Merge):
        return [select.this, select.args["using"]]
    clause = select.args.get("from_")
    return [*_joined(clause.this), *_joins(select)] if clause else []


def _joined(item: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(item, exp.Subquery) and not _is_query(item):
        yield from _joined(item.this)
    else:
        yield item
    yield from _joins(item)


def _joins(node: exp.Expr) -> Iterator[exp.Expr]:
    for join in node.args.get("joins") or ():
        yield from _joined(join.this)


def _is_query(subquery: exp.Subquery) -> bool:
    """False for parentheses around a join."""
    inner = subquery.this
    if isinstance(inner, exp.Subquery):
        return not inner.alias and not inner.args.get("joins") and _is_query(inner)
    return isinstance(inner, exp.Query)


def range_name(item: exp.Expr) -> str:
    """The name that qualifies an item's columns."""
    if isinstance(item, exp.Unnest):
        return next(iter(item.alias_column_names), "").lower()
    pivots = item.args.get("pivots")
    return str(pivots[-1].alias if pivots else item.alias_or_name).lower()


def is_named(table: exp.Table) -> bool:
    """False for a call of a table function."""
    return isinstance(table.this, exp.Identifier | exp.Dot) and not table.this.find(exp.Func)


def cte_of(table: exp.Expr) -> exp.CTE | None:
    """The nearest CTE of that name. Without RECURSIVE, a CTE sees only those before it."""
    if not isinstance(table, exp.Table) or table.db or not is_named(table):
        return None
    node: exp.Expr = table
    while parent := node.parent:
        clause = parent if isinstance(parent, exp.With) else parent.args.get("with_")
        if clause and clause is not node:
            position = _positions(clause).get(table.name.lower())
            sees_all = clause is not parent or clause.recursive
            if position is not None and (sees_all or position < (node.index or 0)):
                return cast(exp.CTE, clause.expressions[position])
        node = parent
    return None


def _positions(clause: exp.Expr) -> dict[str, int]:
    if "positions" not in clause.meta:
        clause.meta["positions"] = {c.alias.lower(): n for n, c in enumerate(clause.expressions)}
    return cast(dict[str, int], clause.meta["positions"])


def enclosing_expressions(node: exp.Expr) -> Iterator[exp.Expr]:
    """The outer SELECTs whose columns a node can see, being inside one of their expressions."""
    in_expression = False
    # A CTE is never correlated.
    while (parent := node.parent) and not isinstance(node, exp.CTE):
        is_step = node.arg_key in ("this", "from_", "joins", "using")
        if isinstance(parent, exp.Select | exp.Merge):
            if in_expression or not is_step:
                yield parent
            in_expression = False
        elif not isinstance(parent, exp.SetOperation):
            is_container = isinstance(
                parent, exp.From | exp.Join | exp.Subquery | exp.CTE | exp.Table
            )
            in_expression |= not (is_step and is_container)
        node = parent


def is_array_path(text: Text, table: exp.Table) -> bool:
    """True for `o.items` where `o` is a table in scope, not a dataset."""
    first, *rest = text.tokens_in(span_of(table))
    if not rest or rest[0].text != ".":
        return False
    select = table.find_ancestor(exp.Select, exp.Merge)
    beside = from_items(select) if isinstance(select, exp.Select) else []
    position = next((n for n, item in enumerate(beside) if item is table), len(beside))
    outer = [item for select in enclosing_expressions(table) for item in from_items(select)]
    return first.text.lower() in map(range_name, beside[:position] + outer)
