"""Files of rows: what their first bytes say of their columns, and DuckDB's scan of them."""

import csv
import glob
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from runner.errors import BadInput
from runner.sources.content import MAX_ROW_BYTES, MB, TOO_WIDE, chunks
from runner.sources.tabular.kind import Kind, plain_name
from runner.sources.tabular.registry import KINDS, kind_of
from runner.sources.tabular.select import Layout
from runner.sources.tabular.values import REFUSAL, literal, quoted

MANY_FILES = 20
MAX_TITLE_LINES = 20
MAX_PAGE_BYTES = 128 * MB
_MISFIT_ROW = "is truncated, or has a row that does not fit its header"
_OPEN_QUOTE = "is truncated, or has a quote that is not closed"
_NOT_CSV = "is not valid CSV: check its quotes"
# What DuckDB says of mixed line ends, or of a line of spaces.
SIGNS_OF_UNEVEN_LINES = (_MISFIT_ROW, _OPEN_QUOTE, _NOT_CSV)
_SQL_LINE = re.compile(r"^[\s(]*(select|with|insert|create|merge)\s|^\s*\{[{%#]", re.I | re.M)


@dataclass(frozen=True)
class Scan:
    """A DuckDB table function with its options. `page_key` names the list that holds the rows."""

    function: str
    options: tuple[str, ...] = ()
    page_key: str | None = None
    # Reads the same rows as whole JSON objects, which takes far less setting up for each file.
    as_objects: "Scan | None" = None

    def of(self, paths: Iterable[Path]) -> str:
        # Absolute, so that no name is taken for a URL; escaped, so that none is a pattern.
        names = ", ".join(literal(glob.escape(str(path.absolute()))) for path in paths)
        arguments = [f"[{names}]", "hive_partitioning = false", *self.options]
        return f"{self.function}({', '.join(arguments)})"


@dataclass(frozen=True)
class TableFile:
    path: Path
    scan: Scan
    layout: Layout
    # The fields seen in the file. In JSON, others may still turn up further down.
    seen: frozenset[str]


def rows_of(files: Sequence[TableFile], numbers: Sequence[int]) -> str:
    """The rows of files that share a scan and a layout, each with its file's number."""
    scan, layout = files[0].scan, files[0].layout
    source = scan.of(file.path for file in files)
    number = f"{list(numbers)}[file_index::integer + 1]" if numbers[1:] else str(numbers[0])
    if scan.as_objects and len(files) > MANY_FILES:
        shape = literal(json.dumps(dict(layout.columns)))
        objects = scan.as_objects.of(file.path for file in files)
        # Sorting gathers the rows, or each file would pass through the query as its own chunk.
        return f"""
            select unnest(from_json(json, {shape})), file_number
            from (select json, {number} as file_number from {objects} order by file_number)"""
    if not scan.page_key:
        return f"select *, {number} as file_number from {source}"
    members = ", ".join(f"item.{quoted(name)}" for name, _ in layout.columns)
    items = f"select unnest({scan.page_key}) as item, {number} as file_number from {source}"
    return f"select {members}, file_number from ({items})"


def explain(error: duckdb.Error) -> str:
    """DuckDB's complaint without the rows that it quotes, since they may hold query text."""
    message = str(error)
    if REFUSAL in message:
        return message.partition(REFUSAL)[2].splitlines()[0]
    found = re.search(r"(?:Line:|in line|record/value) (\d+)", message)
    where = f" near row {found[1]}" if found else ""
    causes = {
        "GZIP|gzip": "is a truncated or damaged gzip file",
        "maximum_object_size|Maximum line size|Parallel CSV Reader": TOO_WIDE,
        "Invalid unicode|UTF-?8": "is not UTF-8 text",
        "unterminated quote": _OPEN_QUOTE,
        "Expected Number of Columns": _MISFIT_ROW,
        "Expected OBJECT": "has a row that is not a JSON object",
        "[Dd]uplicate key": "has a row with the same key twice",
        "JSON": "is truncated or is not valid JSON",
        "CSV": _NOT_CSV,
    }
    own_words = re.sub(r'(?s)Original Line:.*\n(?=.*\n+Possible)|file "[^\n]*"', "", message)
    for pattern, cause in causes.items():
        if re.search(pattern, own_words):
            return cause + where
    return f"is truncated or damaged ({type(error).__name__})"


@cache
def _inspector() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"memory_limit": "1GB"})


def inspect(sql: str) -> list[Any]:
    try:
        return _inspector().execute(sql).fetchall()
    except duckdb.Error as error:
        raise BadInput(explain(error)) from error


def _table(
    path: Path,
    kind: Kind,
    scan: Scan,
    columns: Iterable[tuple[str, str]],
    names: tuple[str, ...],
    delimiter: str | None = None,
) -> TableFile:
    seen, absent = _fit(kind, names)
    return TableFile(path, scan, Layout(kind, tuple(columns), absent, delimiter), seen)


@lru_cache(maxsize=256)
def _fit(kind: Kind, names: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    if missing := kind.missing(names):
        raise BadInput(f"looks like {kind.name}, but has no column {', and no '.join(missing)}")
    seen = frozenset(kind.fields_in(names))
    absent = (name for name, field in kind.fields.items() if field.if_absent and name not in seen)
    return seen, frozenset(absent)


def _as_text(names: Iterable[str]) -> str:
    return "{" + ", ".join(f"{literal(name)}: 'VARCHAR'" for name in names) + "}"


def _compression(gzipped: bool) -> str:
    return f"compression = '{'gzip' if gzipped else 'uncompressed'}'"


def parquet_table(path: Path) -> TableFile | None:
    scan = Scan("read_parquet")
    columns = [(row[0], row[1]) for row in inspect(f"describe from {scan.of([path])}")]
    names = tuple(name for name, _ in columns)
    kind = kind_of(names)
    return _table(path, kind, scan, columns, names) if kind else None


def csv_table(path: Path, head: str, gzipped: bool) -> TableFile | None:
    """The header is the first line that names a kind's columns, with any usual delimiter."""
    lines = list(islice(io.StringIO(head, newline=None), MAX_TITLE_LINES))
    for skipped, line in enumerate(lines):
        if _SQL_LINE.search(line) or line.startswith("|"):
            return None
        delimiter = max(",;\t|", key=line.count)
        names = tuple(name.strip() for name in next(csv.reader([line], delimiter=delimiter), []))
        if sum(map(bool, names)) < 2 or not (kind := kind_of(names)):
            continue
        _require_short_last_line(path)
        # Unnamed and repeated columns need names of their own. Spaces leave a repeat detectable.
        unique = [
            name + " " * sum(name.lower() == other.lower() for other in names[:place]) or "_"
            for place, name in enumerate(names)
        ]
        options = (
            f"columns = {_as_text(unique)}",
            f"delim = '{delimiter}', skip = {skipped}, header = true, auto_detect = false",
            """quote = '"', escape = '"', nullstr = ['', 'NULL', 'null', '\\N']""",
            f"max_line_size = {MAX_ROW_BYTES}, buffer_size = {2 * MAX_ROW_BYTES}",
            _compression(gzipped),
        )
        columns = [(name, "VARCHAR") for name in unique]
        return _table(path, kind, Scan("read_csv", options), columns, names, delimiter)
    return None


def json_table(
    path: Path, records: Sequence[Any], form: str, gzipped: bool, whole: bool
) -> TableFile | None:
    """`records` are the file's first values, or all of them if `whole`. `form` is DuckDB's name
    for how they are laid out."""
    names = _keys(records)
    page_key = next((kind.page_key for kind in KINDS if kind.page_key in names), None)
    if page_key:
        pages = (record.get(page_key) for record in records if isinstance(record, dict))
        names = _keys([row for page in pages if isinstance(page, list) for row in page])
    if not (kind := kind_of(names)) or page_key not in (None, kind.page_key):
        return None
    limit = MAX_PAGE_BYTES if page_key and path.stat().st_size > MB // 4 else MAX_ROW_BYTES
    options = (f"format = '{form}', maximum_object_size = {limit}", _compression(gzipped))
    objects = Scan("read_json_objects", options)
    if not whole and not page_key and kind.missing(names):
        # BigQuery leaves nulls out of its JSON, so a column may first appear anywhere.
        keys = inspect(f"select distinct unnest(json_keys(json)) from {objects.of([path])}")
        names = tuple(sorted(key for (key,) in keys))
    if form == "array":
        _require_closing_bracket(path)
    columns, declared = _json_columns(kind, names, page_key)
    # Keys within whole objects are matched by case, so unseen ones must have their usual case.
    as_objects = None if page_key or any(name[:1].isupper() for name in names) else objects
    options_for_columns = (*options, declared, "case_insensitive_keys = true")
    scan = Scan("read_json", options_for_columns, page_key, as_objects)
    return _table(path, kind, scan, columns, names)


def _keys(records: Sequence[Any]) -> tuple[str, ...]:
    return tuple(sorted({key for row in records if isinstance(row, dict) for key in row}))


@lru_cache(maxsize=256)
def _json_columns(
    kind: Kind, seen: tuple[str, ...], page_key: str | None
) -> tuple[tuple[tuple[str, str], ...], str]:
    """Every key that could hold a field, all read as text: nothing is inferred from a sample."""
    names = {name.lower(): name for name in seen if kind.fields_in([name])}
    roots = set(map(plain_name, names))
    for steps in (steps for paths in kind.paths.values() for steps in paths):
        if plain_name(steps[0]) not in roots:
            camel = re.sub(r"_(.)", lambda found: found[1].upper(), steps[0])
            for name in (steps[0], camel, ".".join(steps), "_".join(steps)):
                names.setdefault(name.lower(), name)
    ordered = sorted(names.values())
    declared = _as_text(ordered)
    if page_key:
        members = ", ".join(f"{quoted(name)} varchar" for name in ordered)
        declared = f"{{{page_key}: {literal(f'struct({members})[]')}}}"
    return tuple((name, "VARCHAR") for name in ordered), f"columns = {declared}"


def _require_closing_bracket(path: Path) -> None:
    """DuckDB accepts an array that is cut off after a comma."""
    last = b""
    for chunk in chunks(path, last=MB):
        last = chunk.rstrip()[-1:] or last
    if last != b"]":
        raise BadInput("is truncated: its JSON array is not closed")


def _require_short_last_line(path: Path) -> None:
    """DuckDB drops a last line that overflows its buffer, where it refuses any other."""
    unbroken = 0
    for chunk in chunks(path, last=2 * MAX_ROW_BYTES):
        unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
        if unbroken > MAX_ROW_BYTES:
            raise BadInput(TOO_WIDE)
