"""Print rows to stdout as a table, JSON or CSV."""

import csv
import io
import json
import re
import shutil
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import pyarrow as pa

if TYPE_CHECKING:
    from rich.table import Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_BATCH_ROWS = 10_000
_UNLIMITED = 10_000
_GAP = 2
_LEAST_TEXT_WIDTH = 12


def print_rows(rows: pa.Table, output_format: str, title: str | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A CSV file is the same in any locale. A screen shows what it can.
        sys.stdout.reconfigure(
            encoding="utf-8" if output_format == "csv" else None, errors="replace"
        )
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


def fits_screen(rows: pa.Table, text_width: int) -> bool:
    """Whether the table fits with its long texts folded to this width."""
    needed = (
        max(min(width, text_width) if _is_text(field) else width, *map(len, field.name.split("_")))
        for field, width in zip(rows.schema, _widths(rows), strict=True)
    )
    return sum(width + _GAP for width in needed) - _GAP <= _screen_width()


def _screen_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNLIMITED


def _widths(rows: pa.Table) -> list[int]:
    return [
        max((len(_table_cell(value)) for value in column.to_pylist()), default=0)
        for column in rows.columns
    ]


def _is_number(field: pa.Field) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return any(test(field.type) for test in tests)


def _is_text(field: pa.Field) -> bool:
    return not (_is_number(field) or pa.types.is_temporal(field.type))


def _print_table(rows: pa.Table, title: str | None) -> None:
    from rich.console import Console

    table = _as_columns(rows) if fits_screen(rows, _LEAST_TEXT_WIDTH) else _as_records(rows)
    table.title, table.title_justify, table.title_style = title, "left", "bold"
    Console(markup=False, emoji=False, highlight=False, width=_screen_width()).print(table)


def _as_columns(rows: pa.Table) -> "Table":
    from rich import box
    from rich.table import Table

    widths = _widths(rows)
    whole = sum(map(max, widths, map(len, rows.column_names))) + (_GAP + 1) * len(widths)
    is_tight = whole > _screen_width()
    table = Table(
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=not is_tight,
        padding=(0, 1, 0, 0) if is_tight else (0, 1),
    )
    for field, width in zip(rows.schema, widths, strict=True):
        is_folded = is_tight and len(field.name) > width
        table.add_column(
            field.name.replace("_", "\n") if is_folded else field.name,
            justify="right" if _is_number(field) else "left",
            no_wrap=not _is_text(field) or width <= _LEAST_TEXT_WIDTH,
            overflow="fold",
        )
    for row in rows.to_pylist():
        table.add_row(*map(_table_cell, row.values()))
    return table


def _as_records(rows: pa.Table) -> "Table":
    """One value a line, for more columns than a screen holds."""
    from rich.table import Column, Table

    table = Table.grid(
        Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, _GAP)
    )
    for row in rows.to_pylist():
        for name, value in row.items():
            table.add_row(name, _table_cell(value))
        table.add_row()
    return table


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
