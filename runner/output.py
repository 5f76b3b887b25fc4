"""Print rows to stdout as a table, JSON or CSV."""

import csv
import json
import re
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_BATCH_ROWS = 10_000


def print_rows(rows: pa.Table, output_format: str, title: str | None = None) -> None:
    if output_format == "json":
        _print_json_rows(rows)
    elif output_format == "csv":
        _print_csv(rows)
    else:
        _print_table(rows, title)


def print_json(value: Any) -> None:
    print(json.dumps(value, default=json_value, indent=2))


def json_value(value: date | Decimal) -> str | float:
    """The JSON form of what the json module does not know."""
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).replace(
            tzinfo=None
        ).isoformat() + "Z"
    return value.isoformat()


def _print_json_rows(rows: pa.Table) -> None:
    encode = json.JSONEncoder(default=json_value).encode
    separator = "\n"
    sys.stdout.write("[")
    for batch in rows.to_batches(_BATCH_ROWS):
        for row in batch.to_pylist():
            sys.stdout.write(separator + encode(row))
            separator = ",\n"
    sys.stdout.write("\n]\n")


def _print_csv(rows: pa.Table) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(rows.column_names)
    for batch in rows.to_batches(_BATCH_ROWS):
        writer.writerows(map(_csv_cell, row.values()) for row in batch.to_pylist())


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet would run this text as a formula.
        return "'" + value if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    if isinstance(value, bool):
        return str(value).lower()
    return json_value(value) if isinstance(value, date) else value


def _print_table(rows: pa.Table, title: str | None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(
        title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False
    )
    for field in rows.schema:
        kind = field.type
        if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
            table.add_column(field.name, justify="right", no_wrap=True)
        else:
            table.add_column(field.name, overflow="fold")
    for row in rows.to_pylist():
        table.add_row(*map(_table_cell, row.values()))
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def _table_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float | Decimal):
        return f"{value:.6f}" if 5e-7 < abs(float(value)) < 0.005 else f"{value:,.2f}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(value))
