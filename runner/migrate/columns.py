"""The columns that a query returns, as far as its text tells."""

import re
from collections import Counter

from sqlglot import exp

from runner.migrate.scopes import cte_of, from_items, range_name

UNNAMED = ""
UNKNOWN = "*"  # all the columns of a stored table

_PSEUDO_COLUMN = re.compile(
    r"_(table_|file_|partition|row_timestamp|change_|colidentifier|_root__)"
)


def first_select(query: exp.Expr) -> exp.Expr:
    """The branch that names a query's columns, or a UNION BY NAME, where no one branch does."""
    while isinstance(query, exp.Subquery | exp.SetOperation) and not query.args.get("by_name"):
        query = query.this
    return query


def output_columns(query: exp.Expr) -> list[str]:
    """Lower-case names, in order."""
    if "columns" not in query.meta:
        query.meta["columns"] = [UNNAMED]  # what a recursive CTE sees of itself
        query.meta["columns"] = _select_columns(first_select(query))
    return list(query.meta["columns"])


def are_known(columns: list[str]) -> bool:
    return not {UNNAMED, UNKNOWN} & set(columns) and len(set(columns)) == len(columns)


def _select_columns(select: exp.Expr) -> list[str]:
    if not isinstance(select, exp.Select):
        return [UNKNOWN]
    if select.args.get("kind"):  # AS STRUCT, AS VALUE
        return [UNNAMED]
    names = []
    for column in select.expressions:
        if star := _star(column):
            excepted = {name.name.lower() for name in star.args.get("except_") or ()}
            names += [name for name in _starred(select, column) if name not in excepted]
        else:
            names.append(column_name(column))
    return names


def column_name(column: exp.Expr) -> str:
    column = column.unnest() if isinstance(column, exp.Paren) else column
    is_field = isinstance(column, exp.Dot) and not isinstance(column.expression, exp.Func)
    is_named = is_field or isinstance(column, exp.Alias | exp.Column | exp.Star)
    return column.output_name.lower() if is_named else UNNAMED


def _star(column: exp.Expr) -> exp.Star | None:
    last = column.expression if isinstance(column, exp.Dot) else column
    last = last.this if isinstance(last, exp.Column) else last
    return last if isinstance(last, exp.Star) else None


def _starred(select: exp.Select, column: exp.Expr) -> list[str]:
    items = from_items(select)
    if not isinstance(column, exp.Star):
        chosen = [item for item in items if range_name(item) == column.text("table").lower()]
        is_table = chosen and not isinstance(chosen[0], exp.Unnest)
        return _item_columns(chosen[0]) if is_table else [UNKNOWN]
    names: list[str] = []
    for item in items:
        if item.parent and item.parent.parent is not select:  # a join in parentheses
            return [UNKNOWN] * len(items)
        using = item.parent.args.get("using") if isinstance(item.parent, exp.Join) else None
        shared = [key.name.lower() for key in using or ()]
        names = shared + [name for name in names + _item_columns(item) if name not in shared]
    return names


def _item_columns(item: exp.Expr) -> list[str]:
    if item.args.get("pivots"):
        return [UNKNOWN]
    if isinstance(item, exp.Unnest):
        # Structs spread into their fields. Other elements have only the alias for a name.
        struct = item.find(exp.Struct)
        has_fields = struct and all(isinstance(f, exp.PropertyEQ) for f in struct.expressions)
        return [UNKNOWN if has_fields or (range_name(item) and not struct) else UNNAMED]
    if isinstance(item, exp.Subquery):
        return output_columns(item.this)
    cte = cte_of(item)
    return output_columns(cte.this) if cte else [UNKNOWN]


def column_uses(node: exp.Expr) -> Counter[str]:
    return Counter(column.name.lower() for column in node.find_all(exp.Column))


def fits_a_view(query: exp.Expr, uses_in_statement: Counter[str]) -> bool:
    """A view's columns need valid and distinct names. A subquery's do not."""
    columns = output_columns(query)
    names = [name for name in columns if name != UNKNOWN]
    if len(set(columns)) < len(columns) or not all(map(_is_valid, names)):
        return False
    if UNKNOWN not in columns:
        return True
    # A name beside a star may repeat a column of the table. It does not if the query never reads
    # such a column, or if a later step uses it, which a repeat would make ambiguous.
    select = first_select(query)
    own_uses = column_uses(query)
    stars = filter(None, map(_star, select.expressions))
    excepted = {name.name.lower() for star in stars for name in star.args.get("except_") or ()}
    listed = {column.output_name.lower() for column in select.expressions} - excepted
    return all(
        not own_uses[name] or uses_in_statement[name] > own_uses[name]
        for name in listed.intersection(names)
    )


def _is_valid(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z_][a-z0-9_]*", name)) and not _PSEUDO_COLUMN.match(name)
