"""The columns that a node's table has, from its contract or else its SQL."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial

from sqlglot import exp
from sqlglot.errors import SqlglotError

from runner.catalog import syntax
from runner.catalog.syntax import NotUnderstood
from runner.checks.artifacts import Node
from runner.checks.node_sql import NEEDS_DBT, UNRENDERED, sql_of

_SYNONYMS = {
    "DECIMAL": "NUMERIC",
    "BIGDECIMAL": "BIGNUMERIC",
    "FLOAT": "FLOAT64",
    "RECORD": "STRUCT",
}


@dataclass(frozen=True)
class Column:
    type: str | None = None
    # The table whose `*` would give this same column.
    origin: str | None = None


# By lower-case path. A struct's fields are either all here or, if unknown, none.
Fields = dict[str, Column]


@dataclass
class Columns:
    fields: Fields = field(default_factory=dict)
    # Tables of unknown columns that a `*` passes on, each with the columns that it leaves out.
    stars: dict[str, frozenset[str]] = field(default_factory=dict)
    # Why nothing is known.
    obstacle: str | None = None

    def add(self, other: "Columns") -> None:
        self.fields = other.fields | self.fields
        self.stars = other.stars | self.stars

    def subtree(self, path: str, name: str) -> Fields:
        """The column and its fields, under another name."""
        return {
            name + found[len(path) :]: column if name == path else replace(column, origin=None)
            for found, column in self.fields.items()
            if found == path or found.startswith(f"{path}.")
        }


# A step is worked out only if the result draws on it.
_Lazy = Callable[[], Columns]


# Most of a changed node's parents are the same in both versions.
_statements = lru_cache(maxsize=512)(syntax.statements)


def typed(path: str, declared: str | exp.DataType | None) -> Fields:
    """A column of this type, with its fields."""
    return {path + suffix: column for suffix, column in _layout(declared).items()}


@cache
def _layout(declared: str | exp.DataType | None) -> Fields:
    """Types are spelled one way, without their sizes."""
    if not declared:
        return {"": Column()}
    try:
        kind = exp.DataType.build(declared, dialect="bigquery", udt=True)
    except (SqlglotError, ValueError, RecursionError):
        return {"": Column(str(declared).upper())}
    is_array = kind.is_type("array") and kind.expressions
    element = kind.expressions[0] if is_array else kind
    name = element.sql("bigquery").upper().partition("(")[0].partition("<")[0]
    name = _SYNONYMS.get(name, name)
    fields = {"": Column(f"ARRAY<{name}>" if is_array else None if name == "ARRAY" else name)}
    for member in element.expressions:
        if isinstance(member, exp.ColumnDef):
            fields |= typed(f".{member.name.lower()}", member.kind)
    return fields


def declared_fields(types: Mapping[str, str | None]) -> Fields:
    fields: Fields = {}
    for path, declared in sorted(types.items()):
        steps = path.split(".")
        for depth in range(1, len(steps)):
            fields.setdefault(".".join(steps[:depth]), Column())
        fields |= typed(path, declared)
    return fields


class ColumnFinder:
    """Works out each node of one version at most once, following `*` to its parents."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self._nodes = nodes
        # A table's builder outranks a declaration of it.
        ranked = sorted(nodes.values(), key=lambda node: node.kind != "source")
        self._by_name = {node.sql_name: node for node in ranked}
        self._found: dict[str, Columns] = {}

    def of(self, node: Node) -> Columns:
        if node.id not in self._found:
            # What a node that reads its own table finds there.
            self._found[node.id] = _opaque(node.sql_name)
            try:
                with syntax.or_not_understood():
                    self._found[node.id] = self._work_out(node)
            except NotUnderstood as error:
                self._found[node.id] = Columns(obstacle=str(error))
        return self._found[node.id]

    def _work_out(self, node: Node) -> Columns:
        if node.kind == "source":
            return _opaque(node.sql_name)
        if node.declares_all:
            return Columns(declared_fields(node.documented))
        sql = sql_of(node, self._nodes)[0]
        try:
            last = next(reversed(_statements(sql)), None)
        except NotUnderstood as error:
            raise NotUnderstood(NEEDS_DBT) if UNRENDERED in sql else error from None
        if isinstance(last, exp.Create) and isinstance(last.this, exp.Table):
            last = last.expression if syntax.table_name(last.this) == node.table else None
        columns = self._query(last, ChainMap())
        if any(UNRENDERED in name for name in [*columns.fields, *columns.stars]):
            raise NotUnderstood(NEEDS_DBT)
        return columns

    def _table(self, name: str) -> Columns:
        node = self._by_name.get(name)
        return _opaque(name) if not node or self.of(node).obstacle else self.of(node)

    def _query(self, query: exp.Expr | None, steps: ChainMap[str, _Lazy]) -> Columns:
        if not isinstance(query, exp.Query):
            raise NotUnderstood("its SQL is not one select")
        for step in query.ctes:
            steps = steps.new_child({step.alias.lower(): _lazy(self._query, step.this, steps)})
        if query.args.get("by_name"):
            raise NotUnderstood("it matches the columns of a union by name")
        if not isinstance(query, exp.Select):
            return self._query(query.this, steps)
        if query.args.get("kind") == "VALUE":
            raise NotUnderstood("it selects a value table")

        items = [
            item.this for item in [query.args.get("from_"), *query.args.get("joins", ())] if item
        ]
        sources = {
            item.alias_or_name.lower().rpartition(".")[2] or str(place): _lazy(
                self._source, item, steps
            )
            for place, item in enumerate(items)
        }
        columns = Columns()
        for selected in query.expressions:
            if star := syntax.star_of(selected):
                columns.add(self._star(selected, star, sources))
            elif name := selected.output_name.lower():
                columns.fields |= self._value(name, selected.unalias(), sources)
        return columns

    def _source(self, source: exp.Expr, steps: ChainMap[str, _Lazy]) -> Columns:
        if not source.args.get("pivots"):
            if isinstance(source, exp.Subquery) and isinstance(source.this, exp.Query):
                return self._query(source.this, steps)
            if isinstance(source, exp.Table) and not isinstance(source.parts[-1], exp.Func):
                name = syntax.table_name(source)
                return steps[name.lower()]() if name.lower() in steps else self._table(name)
        return _opaque(source.sql("bigquery"))

    def _star(self, selected: exp.Expr, star: exp.Star, sources: Mapping[str, _Lazy]) -> Columns:
        offered = Columns()
        if selected is star:
            for source in sources.values():
                offered.add(source())
        elif (
            isinstance(selected, exp.Column)
            and not selected.db
            and selected.table.lower() in sources
        ):
            offered = sources[selected.table.lower()]()
        else:
            offered = _opaque(selected.sql("bigquery").partition(".*")[0])
        replaced = {item.alias.lower(): item.this for item in syntax.replacements(star)}
        left_out = syntax.left_out(star) | replaced.keys()
        fields = {
            path: column
            for path, column in offered.fields.items()
            if path.partition(".")[0] not in left_out
        }
        for name, value in replaced.items():
            fields |= self._value(name, value, sources)
        return Columns(fields, {table: gone | left_out for table, gone in offered.stars.items()})

    def _value(self, name: str, value: exp.Expr, sources: Mapping[str, _Lazy]) -> Fields:
        value = value.unnest()
        if isinstance(value, exp.Cast):
            return typed(name, value.to)
        if isinstance(value, exp.Literal):
            return typed(
                name, "string" if value.is_string else "int64" if value.is_int else "float64"
            )
        if isinstance(value, exp.Column):
            return _passed_on(name, syntax.column_path(value), sources)
        is_array = isinstance(value, exp.Array | exp.ArrayAgg | exp.IgnoreNulls)
        members = _members(value)
        if not members or any(member.is_star for member in members):
            return {name: Column()}
        fields = {name: Column("ARRAY<STRUCT>" if is_array else "STRUCT")}
        for member in members:
            is_named = isinstance(member, exp.PropertyEQ)
            path = f"{name}.{(member.name if is_named else member.output_name).lower()}"
            fields |= self._value(
                path, member.expression if is_named else member.unalias(), sources
            )
        return fields


def _opaque(table: str) -> Columns:
    return Columns(stars={table: frozenset()})


def _lazy(work: Callable[..., Columns], *arguments: object) -> _Lazy:
    return cache(partial(work, *arguments))


def _members(value: exp.Expr) -> list[exp.Expr]:
    """The fields of a struct, or of an array's structs, where the expression spells them out."""
    if isinstance(value, exp.ArrayAgg | exp.Order | exp.Limit | exp.IgnoreNulls):
        return _members(value.this)
    if isinstance(value, exp.Array) and value.expressions:
        return _members(value.expressions[0])
    is_struct = isinstance(value, exp.Struct) or value.args.get("kind") == "STRUCT"
    return list(value.expressions) if is_struct else []


def _passed_on(name: str, steps: syntax.Path, sources: Mapping[str, _Lazy]) -> Fields:
    is_qualified = len(steps) > 1 and steps[0] in sources
    path = ".".join(steps[is_qualified:])
    candidates = [sources[steps[0]]()] if is_qualified else [each() for each in sources.values()]
    for source in candidates:
        if found := source.subtree(path, name):
            return found
    stars = [table for source in candidates for table in source.stars]
    return {name: Column(origin=stars[0] if len(stars) == 1 and name == path else None)}
