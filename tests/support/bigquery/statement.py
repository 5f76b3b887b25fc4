"""One statement of a job: the tables it names, its analysis, and queries made from its parts."""

from functools import cached_property

from support.bigquery import engine
from support.bigquery.errors import Rejected
from support.bigquery.reads import table_reads
from support.bigquery.values import to_python, type_sql

_TARGET_PATHS = {
    "InsertStatement": "target_path",
    "DeleteStatement": "target_path",
    "MergeStatement": "target_path",
    "AlterTableStatement": "path",
}


def _dotted(path):
    return ".".join(name.id_string for name in path.names)


class Statement:
    """What tests read: `sql`, `type`, `destination`, `reads`, `row_count`, `ran` and `error`."""

    def __init__(self, script, source, node):
        self.node = node
        self.sql = source[slice(*node.span)].decode()
        self.type = None
        self.destination = None
        self.row_count = None
        self.dml_statistics = None
        self.ran = False
        self.error = None
        self.tables = {}
        self.views = []
        self._script = script
        self._source = source
        self._parameters = dict(script.parameters)
        self._edits = []

    def __repr__(self):
        return f"Statement({self.sql[:200]!r})"

    @cached_property
    def reads(self):
        """One Read per scan of a table, through views and common table expressions."""
        return [] if self.error else table_reads(self.resolved, self.tables, self.constant)

    @cached_property
    def resolved(self):
        return self.analyze()

    def analyze(self):
        return engine.analyze(self.text(self.node), self.tables.values(), self._parameters)

    def evaluate(self, sql):
        return engine.evaluate(sql, self.tables.values(), self._parameters)

    def text(self, node):
        """A part of the statement as the engine must see it."""
        at, stop = node.span
        parts = []
        for start, end, replacement in sorted(self._edits):
            if at <= start and end <= stop:
                parts += [self._source[at:start].decode(), replacement]
                at = end
        return "".join(parts) + self._source[at:stop].decode()

    def written(self, node):
        return self._source[slice(*node.span)].decode()

    def select(self, sql, types=None):
        """A query's rows, coerced to `types` as a write would. A rehearsal has none."""
        if not self.ran:
            return ()
        if types:
            nulls = ", ".join(f"cast(null as {type_sql(type_)})" for type_ in types)
            sql = f"(select {nulls} limit 0) union all ({sql})"
        return self.evaluate(sql)[1]

    def constant(self, expression):
        """The Python value of a resolved expression that reads no column."""
        if expression.kind == "Literal":
            return to_python(expression.value.value, expression.value.type)
        sql = self.text(self.node).encode()[slice(*expression.span)].decode()
        [column], [row] = engine.evaluate(f"select {sql}", (), self._parameters)
        return to_python(row.cell[0], column.type)

    def bind(self):
        """The engine holds rows only under one-part names, so each path is rewritten to one."""
        if field := _TARGET_PATHS.get(self.node.kind):
            path = getattr(self.node, field)
            takes_alias = self.node.kind in ("DeleteStatement", "MergeStatement")
            self._bind_table(path, needs_alias=takes_alias and not self.node.alias)
            self.destination = self._script.full_name(_dotted(path))
        for node in self.node.find("TablePathExpression", "SystemVariableExpr"):
            if node.kind == "SystemVariableExpr":
                name = "_" + _dotted(node.path).lower().replace(".", "_")
                if name not in self._parameters:
                    raise Rejected(f"@@{_dotted(node.path)} is unknown or not available here")
                self._edits.append((*node.span, f"@{name}"))
            elif node.path_expr and self._names_a_table(_dotted(node.path_expr)):
                self._bind_table(node.path_expr, needs_alias=not node.alias)

    def _names_a_table(self, path):
        return path in self._table_paths and ("." in path or path in self._script.catalog.tables)

    @cached_property
    def _table_paths(self):
        return engine.table_paths(self.sql)

    def _bind_table(self, path, needs_alias):
        table = self._script.table(_dotted(path))
        if table.view_query:
            [query] = engine.parse(table.view_query)
            view = Statement(self._script, table.view_query.encode(), query)
            view.bind()
            self.tables |= view.tables
            self.views += [table.name, *view.views]
            sql = f"({view.text(query)})"
        else:
            self.tables[table.name] = table
            sql = f"`{table.name}`"
        alias = f" as `{table.name.rpartition('.')[2]}`" if needs_alias else ""
        self._edits.append((*path.span, sql + alias))
