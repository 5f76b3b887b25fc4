"""The destination's partitioning, clustering and options."""

from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types

from runner.errors import BadInput
from runner.migrate.columns import first_select
from runner.migrate.plan import Layout, Partition
from runner.migrate.text import Text

_TRUNCATIONS: dict[type[exp.Expr], str] = {
    exp.DateTrunc: "date",
    exp.DatetimeTrunc: "datetime",
    exp.TimestampTrunc: "timestamp",
}
_TIME_TYPES = {
    exp.DType.DATE: "date",
    exp.DType.DATETIME: "datetime",
    exp.DType.TIMESTAMP: "datetime",  # sqlglot's name for a time without a zone
    exp.DType.TIMESTAMPTZ: "timestamp",
}
_KNOWN_OPTIONS = {
    "description": str,
    "kms_key_name": str,
    "labels": dict,
    "partition_expiration_days": int,
    "require_partition_filter": bool,
}


def declared_layout(text: Text, create: exp.Create) -> Layout:
    partition, cluster_by, options, other_options = None, (), {}, {}
    for clause in create.args.get("properties") or exp.Properties():
        if isinstance(clause, exp.PartitionedByProperty):
            partition = _partition(clause.this, create.expression)
        elif isinstance(clause, exp.ClusterProperty):
            cluster_by = tuple(column.sql("bigquery") for column in clause.expressions)
        elif type(clause) is exp.Property:
            name, value = clause.name.lower(), clause.args["value"]
            if type(constant := _constant(value)) is _KNOWN_OPTIONS.get(name):
                options[name] = constant
            else:
                other_options[name] = text.value(value)
        else:
            raise text.refusal(create, clause.sql("bigquery"), "neither tool can declare it")
    return Layout(partition, cluster_by, options, other_options)


def _constant(value: exp.Expr) -> Any:
    if isinstance(value, exp.Array):
        pairs = [[_constant(part) for part in pair.expressions] for pair in value.expressions]
        is_map = all(list(map(type, pair)) == [str, str] for pair in pairs)
        return dict(pairs) if is_map else None
    return value.to_py() if isinstance(value, exp.Literal | exp.Boolean) else None


def given_partition(sql: str, query: exp.Expr) -> Partition:
    try:
        return _partition(sqlglot.parse_one(sql, dialect="bigquery"), query)
    except SqlglotError as error:
        raise BadInput(f"--partition-by {sql}: does not parse") from error


def field_partition(column: str, granularity: str, query: exp.Expr) -> Partition:
    """A transfer config names only the column, and the DDL differs with that column's type."""
    data_type = _time_type(column, query)
    if not data_type:
        raise BadInput(
            f"the destination is partitioned by `{column}`, whose type the query does not tell: "
            f"give --partition-by '{column}' for a DATE, or "
            f"--partition-by 'TIMESTAMP_TRUNC({column}, {granularity})' for a TIMESTAMP"
        )
    truncated = f"{data_type.upper()}_TRUNC({column}, {granularity})"
    return given_partition(
        column if (data_type, granularity) == ("date", "DAY") else truncated, query
    )


def _time_type(name: str, query: exp.Expr) -> str | None:
    for column in first_select(query).expressions:
        if column.output_name.lower() == name.lower():
            found = annotate_types(column.copy(), dialect="bigquery").type
            return _TIME_TYPES.get(found.this) if found else None
    return None


def _partition(by: exp.Expr, query: exp.Expr) -> Partition:
    sql = by.sql("bigquery", comments=False)
    column = by if isinstance(by, exp.Column | exp.Identifier) else by.this
    is_column = isinstance(column, exp.Column | exp.Identifier)
    if is_column and not column.name.upper().startswith("_PARTITION"):
        name = column.name
        if by is column:
            return Partition(sql, name, "date")
        if isinstance(by, exp.Date):
            is_datetime = _time_type(name, query) == "datetime"
            return Partition(sql, name, "datetime" if is_datetime else "timestamp")
        if truncated := _TRUNCATIONS.get(type(by)):
            return Partition(sql, name, truncated, by.text("unit").lower())
        if isinstance(by, exp.RangeBucket) and isinstance(by.expression, exp.GenerateSeries):
            limits = by.expression.args
            bounds = (limits["start"], limits["end"], limits.get("step") or exp.convert(1))
            if all(bound.is_int for bound in bounds):
                return Partition(sql, name, "int64", bounds=tuple(b.to_py() for b in bounds))
    raise BadInput(
        f"cannot migrate partitioning by {sql}: use a DATE column, DATE(column), "
        "a _TRUNC function of a column, or RANGE_BUCKET"
    )
