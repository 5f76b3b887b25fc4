"""Choose the rows and columns of a gold table to print."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa

from runner.console import note
from runner.errors import BadInput
from runner.output import fits_screen, print_rows
from runner.project import gold_tables
from runner.warehouses.base import Warehouse

_SCREEN_ROWS = 40
_SCREEN_COLUMNS = 8
_LEAST_COLUMNS = 3
_READABLE_WIDTH = 18
_TRUTHS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_AMOUNTS = ("monthly_saving_usd", "cost_usd", "amount_usd", "billed_usd")
# Statements read by period. Other tables put their largest amounts first.
_ORDERS = {
    "chargeback": ["month desc", "team", "line", "currency"],
    "reconciliation": ["billing_date desc", "charge"],
}
# What fits a screen, for the tables whose first columns do not say enough.
_HEADLINE_COLUMNS = {
    "jobs": "billing_date job_id node_id team tool user_email pricing_model",
    "daily_cost": "billing_date team tool node_id user_email job_count",
    "runs": "tool run_id status start_time environment node_count",
    "node_runs": "run_id node_id status start_time duration_seconds row_count",
    "nodes": "node_id team kind test_cost_usd read_cost_usd storage_cost_usd",
    "capacity": "billing_date reservation_id edition used_usd idle_usd borrowed_usd is_estimate",
    "storage": "billing_date table_name team billing_model bytes other_model_cost_usd",
    "reconciliation": "billing_date charge ledger_usd google_usd difference_usd unexplained_usd",
}


def show_table(
    warehouse: Warehouse,
    name: str,
    columns: str | None,
    conditions: Sequence[str],
    limit: int | None,
    output_format: str,
) -> None:
    name = name.lower().removeprefix("ledger_")
    if name not in gold_tables():
        raise BadInput(f"no table `{name}`: choose from {', '.join(gold_tables())}")
    relation = warehouse.gold(name)
    schema = warehouse.query(f"select * from {relation} limit 0").schema
    known = schema.names
    amount = [column for column in _AMOUNTS if column in known][:1]
    on_screen = output_format == "table"

    chosen = [column.strip() for column in columns.split(",")] if columns else known
    if on_screen and not columns:
        headline = _HEADLINE_COLUMNS.get(name, "").split() or known[:_SCREEN_COLUMNS]
        chosen = list(dict.fromkeys(headline + amount))
    filters = list(map(_column_and_value, conditions))
    for column in chosen + [column for column, _ in filters]:
        if column not in known:
            raise BadInput(f"ledger_{name} has no column `{column}`: it has {', '.join(known)}")
    if limit is None and on_screen:
        limit = _SCREEN_ROWS

    tests = [
        _test(schema.field(column), value, f"@p{n}") for n, (column, value) in enumerate(filters)
    ]
    texts = {f"p{n}": value for n, (_, value) in enumerate(filters) if f"@p{n}" in tests[n]}
    order = _ORDERS.get(name) or [f"{column} desc nulls last" for column in amount] + known[:3]
    rows = warehouse.query(
        f"select {', '.join(chosen)} from {relation} where {' and '.join(tests) or 'true'} "
        f"order by {', '.join(order)} {'' if limit is None else f'limit {limit + 1}'}",
        **texts,
    )
    shown = rows.slice(0, limit)
    if on_screen and not columns:
        for column in reversed(chosen[_LEAST_COLUMNS:]):
            if column not in amount and not fits_screen(shown, _READABLE_WIDTH):
                shown = shown.drop_columns(column)
    print_rows(shown, output_format)
    if limit is not None and rows.num_rows > limit:
        note(f"The first {limit} rows. For more, raise --limit or use --format csv.")
    if on_screen and shown.num_columns < len(known):
        note(f"{shown.num_columns} of {len(known)} columns. Choose others with --columns.")


def _column_and_value(condition: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"\s*(\w+)\s*=\s*(.*)", condition, re.S)):
        raise BadInput(f"--where {condition}: expected COLUMN=VALUE, as in team=finance")
    return found[1], found[2]


def _test(column: pa.Field, value: str, parameter: str) -> str:
    """SQL for a value as a table or a CSV file shows it. Only text is left to `parameter`."""
    name, kind = column.name, column.type
    if value.lower() in ("", "null"):
        return f"{name} is null"
    try:
        if pa.types.is_boolean(kind):
            expected = "true or false"
            return f"{name} = {_TRUTHS[value.lower()]}"
        if pa.types.is_date(kind):
            expected = "a date such as 2026-01-31"
            return f"{name} = date '{date.fromisoformat(value)}'"
        if pa.types.is_timestamp(kind):
            expected = "a UTC day or time such as 2026-01-31 09:05:00"
            given = datetime.fromisoformat(value)
            first = given.astimezone(UTC).replace(tzinfo=None) if given.tzinfo else given
            last = first + (timedelta(seconds=1) if ":" in value else timedelta(days=1))
            return f"{name} >= timestamp '{first}' and {name} < timestamp '{last}'"
        if pa.types.is_integer(kind) or pa.types.is_floating(kind):
            expected = "a number"
            if not re.fullmatch(r"-?([0-9]+|[0-9]{1,3}(,[0-9]{3})+)(\.[0-9]+)?", value):
                raise ValueError(value)
            return f"{name} = {value.replace(',', '')}"
    except (KeyError, ValueError, OverflowError):
        raise BadInput(f"--where {name}={value}: expected {expected}") from None
    return f"cast({name} as string) = {parameter}"
