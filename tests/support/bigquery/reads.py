"""Which columns and partitions a statement reads, from its resolved tree.

Needed columns and constant bounds are pushed down through projections, joins, unions, grouping keys
and common table expressions. No bound passes a window or a limit, or comes from another table.
"""

from dataclasses import dataclass
from functools import reduce

from support.bigquery.values import kind_of

_EVERYTHING = ((None, None),)
_MIRRORED = {"$less": "$greater", "$greater": "$less", "$equal": "$equal"}
_KEEPS_ORDER = {"date", "date_trunc", "timestamp_trunc"}
_BLOCKS_BOUNDS = {"AnalyticScan", "LimitOffsetScan"}


@dataclass(frozen=True)
class Read:
    """`ranges` are inclusive (low, high) values of the partition column, None where open."""

    table: str
    columns: frozenset
    partition_column: str | None
    ranges: tuple

    @property
    def is_bounded(self):
        """Whether constants keep the scan from reaching back to the table's first partition."""
        return all(low is not None for low, _ in self.ranges)


def table_reads(resolved, tables, value_of):
    finder = _Finder(tables, value_of)
    finder.statement(resolved)
    return finder.reads


def _ids(columns):
    return [column.column_id for column in columns]


def _function(expression):
    return expression.function.name.partition(":")[2] if expression.kind == "FunctionCall" else ""


def _column_id(expression):
    if _function(expression) in _KEEPS_ORDER:
        expression = expression.argument_list[0]
    return expression.column.column_id if expression.kind == "ColumnRef" else None


def _overlap(one, other):
    # As text, dates and timestamps compare with each other.
    low = max((end for end in (one[0], other[0]) if end is not None), key=str, default=None)
    high = min((end for end in (one[1], other[1]) if end is not None), key=str, default=None)
    return [] if None not in (low, high) and str(low)[:10] > str(high)[:10] else [(low, high)]


def _both(first, second):
    """Bounds map a column's id to its ranges. The key None, with no ranges, means no row at all."""
    return {
        column: tuple(
            both
            for one in first.get(column, _EVERYTHING)
            for other in second.get(column, _EVERYTHING)
            for both in _overlap(one, other)
        )
        for column in first | second
    }


def _either(options):
    possible = [bounds for bounds in options if None not in bounds] or [{None: ()}]
    shared = set.intersection(*map(set, possible))
    return {column: sum((bounds[column] for bounds in possible), ()) for column in shared}


class _Finder:
    def __init__(self, tables, value_of):
        self.reads = []
        self._tables = tables
        self._value_of = value_of
        self._named_queries = {}

    def statement(self, node):
        needed = set()
        for field, child in node.children():
            if field in ("where_expr", "when_clause_list", "row_list"):
                needed |= self._columns(child)
        if node.kind != "CreateViewStmt" and (query := getattr(node, "query", None)):
            self._scan(query, set(_ids(query.column_list)), {})
        if node.kind == "DeleteStmt":
            self._target(node.table_scan, self._bounds(node.where_expr))
        if node.kind == "MergeStmt":
            self._scan(node.from_scan, needed, {})
            for clause in node.when_clause_list:
                if clause.action_type == "DELETE":
                    self._target(node.table_scan, self._bounds(clause.match_expr))

    def _target(self, scan, bounds):
        """A delete is billed for every column of the partitions that it changes."""
        self._scan(scan, set(_ids(scan.column_list)), bounds)

    def _scan(self, scan, needed, bounds):
        if None in bounds:
            return
        if scan.kind == "TableScan":
            table = self._tables[scan.table.name]
            ids = {column.name: column.column_id for column in scan.column_list}
            columns = frozenset(name for name in ids if ids[name] in needed)
            ranges = bounds.get(ids.get(table.partition_column), _EVERYTHING)
            self.reads.append(Read(table.name, columns, table.partition_column, ranges))
        elif scan.kind == "WithScan":
            self._named_queries |= {
                e.with_query_name: e.with_subquery for e in scan.with_entry_list
            }
            self._scan(scan.query, needed, bounds)
        elif scan.kind == "WithRefScan":
            query = self._named_queries[scan.with_query_name]
            self._renamed(scan, query, query.column_list, needed, bounds)
        elif scan.kind == "SetOperationScan":
            if scan.op_type != "UNION_ALL":
                needed = set(_ids(scan.column_list))
            for item in scan.input_item_list:
                self._renamed(scan, item.scan, item.output_column_list, needed, bounds)
        else:
            self._operator(scan, set(needed), bounds)

    def _renamed(self, outer, inner, columns, needed, bounds):
        pairs = list(zip(_ids(outer.column_list), _ids(columns), strict=True))
        needed = {below for above, below in pairs if above in needed}
        self._scan(
            inner, needed, {below: bounds[above] for above, below in pairs if above in bounds}
        )

    def _operator(self, scan, needed, bounds):
        if scan.kind == "LimitOffsetScan" and scan.limit and self._constant(scan.limit) == [0]:
            return
        bounds = {} if scan.kind in _BLOCKS_BOUNDS else dict(bounds)
        inputs = []
        for field, child in scan.children():
            if child.kind.endswith("Scan"):
                inputs.append((field, child))
            elif field not in ("expr_list", "aggregate_list") or child.column.column_id in needed:
                needed |= self._columns(child)
            if field == "filter_expr":
                bounds = _both(bounds, self._bounds(child))
            elif field in ("expr_list", "group_by_list") and (source := _column_id(child.expr)):
                bounds = _both(bounds, {source: bounds.get(child.column.column_id, _EVERYTHING)})
        for field, child in inputs:
            # A join's condition removes rows only from a side that is not kept whole.
            side = field.removesuffix("_scan").upper()
            is_filtered = scan.kind == "JoinScan" and scan.join_type not in (side, "FULL")
            joined = self._bounds(scan.join_expr) if is_filtered else {}
            self._scan(child, needed, _both(bounds, joined))

    def _columns(self, node):
        """The ids of the columns that an expression uses. Its subqueries are scanned on the way."""
        if node.kind == "ColumnRef":
            return {node.column.column_id}
        used = set()
        for _, child in node.children():
            if child.kind.endswith("Scan"):
                is_exists = getattr(node, "subquery_type", None) == "EXISTS"
                self._scan(child, set() if is_exists else set(_ids(child.column_list)), {})
            else:
                used |= self._columns(child)
        return used

    def _constant(self, *expressions):
        if any(any(node.find("ColumnRef", "SubqueryExpr")) for node in expressions):
            return None
        return [self._value_of(node) for node in expressions]

    def _bounds(self, condition):
        if condition is None:
            return {}
        if condition.kind == "Literal":
            return {} if self._constant(condition) == [True] else {None: ()}
        function = _function(condition).removesuffix("_or_equal")
        if not function or not (arguments := condition.argument_list):
            return {}
        if function == "$and":
            return reduce(_both, map(self._bounds, arguments))
        if function == "$or":
            return _either(list(map(self._bounds, arguments)))
        if function in _MIRRORED and not _column_id(arguments[0]):
            function, arguments = _MIRRORED[function], arguments[::-1]
        column = _column_id(arguments[0])
        if not column or kind_of(arguments[0].type) not in ("DATE", "DATETIME", "TIMESTAMP"):
            return {}
        match function, self._constant(*arguments[1:]):
            case "$greater", [low]:
                return {column: ((low, None),)}
            case "$less", [high]:
                return {column: ((None, high),)}
            case "$between", [low, high]:
                return {column: ((low, high),)}
            case ("$equal" | "$in" | "$is_null", [*values]) | ("$in_array", [values]):
                return {column: tuple((value, value) for value in values)}
        return {}
