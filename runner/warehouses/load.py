"""One load: rows for the stored tables, written through DuckDB with their bookkeeping.

A DuckDB ledger is written in place. For BigQuery the same code fills a scratch database.
"""

import secrets
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import compress
from typing import Any

import duckdb
import pyarrow as pa

from runner.project import stored_tables

DUCKDB_TYPES = {
    "string": "varchar",
    "int64": "bigint",
    "float64": "double",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamp",
}
ARROW_TYPES = {
    "string": pa.string(),
    "int64": pa.int64(),
    "float64": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
}


def arrow_schema(table: str) -> pa.Schema:
    """The columns that a source fills. Timestamps are in UTC."""
    declared = stored_tables()[table]
    added = {"load_id", "loaded_at", "data_date"}
    return pa.schema(
        (name, ARROW_TYPES[kind]) for name, kind in declared.columns.items() if name not in added
    )


def create_tables(engine: duckdb.DuckDBPyConnection, schema: str) -> None:
    statements = [f"create schema if not exists {schema}"]
    for table in stored_tables().values():
        columns = ", ".join(f"{name} {DUCKDB_TYPES[kind]}" for name, kind in table.columns.items())
        statements.append(f"create table if not exists {schema}.{table.name} ({columns})")
    engine.execute(f"begin; {'; '.join(statements)}; commit")


class Load:
    def __init__(self, engine: duckdb.DuckDBPyConnection, schema: str, origin: str) -> None:
        self.engine = engine
        self.id = uuid.uuid4().hex
        self.row_counts: Counter[str] = Counter()
        self._schema = schema
        self._origin = origin
        self._began = datetime.now(UTC).replace(tzinfo=None)
        self._details: dict[str, dict[str, Any]] = {}
        self._file_number: int | None = None
        self._waiting: dict[str, list[pa.Table]] = {}

    def begin_file(self, number: int) -> None:
        """Say that the next rows come from this one of the load's files.

        Each file's rows are stamped a microsecond after the last one's, so that the later wins.
        """
        self._file_number = number

    def append_select(self, table: str, select: str, numbered: bool = False) -> int:
        """Add the rows of a query on `engine`, by column name. Columns it lacks are null.

        A `numbered` query reads several files, and gives each row's as `file_number`.
        """
        declared = stored_tables()[table]
        added = {"load_id": f"'{self.id}'", "loaded_at": f"timestamp '{self._began}'"}
        if declared.columns.get(declared.dated_by or "") == "date":
            added["data_date"] = f"given.{declared.dated_by}"
        elif declared.dated_by:
            moment = added.get(declared.dated_by) or (
                f"coalesce(given.{declared.dated_by}, {added['loaded_at']})"
            )
            added["data_date"] = (
                f"timezone('America/Los_Angeles', timezone('UTC', {moment}::timestamp))::date"
            )
        number = "given.file_number" if numbered else self._file_number or 0
        added["loaded_at"] += f" + to_microseconds({number})"
        given = "given.* exclude (file_number)" if numbered else "given.*"
        columns = [f"{sql} as {name}" for name, sql in added.items() if name in declared.columns]
        [(count,)] = self.engine.execute(
            f"insert into {self._schema}.{table} by name "
            f"select {given}, {', '.join(columns)} from ({select}) as given"
        ).fetchall()
        self.row_counts[table] += count
        return int(count)

    def append_arrow(self, table: str, rows: pa.Table | pa.RecordBatchReader) -> int:
        self.engine.register("arrow_rows", rows)
        count = self.append_select(table, "select * from arrow_rows")
        self.engine.unregister("arrow_rows")
        return count

    def append_rows(self, table: str, rows: Sequence[Mapping[str, Any]]) -> int:
        converted = pa.Table.from_pylist(rows, arrow_schema(table))
        if self._file_number is None:
            return self.append_arrow(table, converted)
        # One statement a file would be most of the time that many small files take.
        numbers = pa.repeat(self._file_number, len(rows))
        self._waiting.setdefault(table, []).append(converted.append_column("file_number", numbers))
        return len(rows)

    def filled_columns(self, table: str, columns: Sequence[str]) -> dict[int, set[str]]:
        """For each file that has added rows, those of the columns in which it has any value."""
        counts = ", ".join(f"count({name})" for name in columns)
        found = self.engine.execute(
            f"select date_diff('microsecond', timestamp '{self._began}', loaded_at), {counts} "
            f"from {self._schema}.{table} "
            f"where loaded_at >= timestamp '{self._began}' and load_id = '{self.id}' group by 1"
        ).fetchall()
        return {number: set(compress(columns, filled)) for number, *filled in found}

    def least(self, table: str, column: str, condition: str) -> Any:
        """A column's least value among this load's rows that meet the condition."""
        [(value,)] = self.engine.execute(
            f"select min({column}) from {self._schema}.{table} where load_id = ? and {condition}",
            [self.id],
        ).fetchall()
        return value

    def describe(self, table: str, **details: Any) -> None:
        """Fill further columns of this load's row in `loads`, such as the period read."""
        self._details[table] = details
        self.row_counts[table] += 0

    def _record(self) -> None:
        """Say which days changed. A build sees a load only through these rows."""
        for table, pieces in self._waiting.items():
            self.engine.register("arrow_rows", pa.concat_tables(pieces))
            self.append_select(table, "select * from arrow_rows", numbered=True)
            self.engine.unregister("arrow_rows")
        for table, count in list(self.row_counts.items()):
            if not stored_tables()[table].dated_by:
                continue
            found = self.engine.execute(
                f"select distinct data_date from {self._schema}.{table} "
                "where loaded_at >= ? and load_id = ?",
                [self._began, self.id],
            ).fetchall()
            days = [day for (day,) in found]
            self.engine.execute(
                f"insert into {self._schema}.versions select ?, unnest(?::date[]), ?",
                [table, days, secrets.randbits(63)],
            )
            row = {
                "load_id": self.id,
                "loaded_at": self._began,
                "table_name": table,
                "origin": self._origin,
                "row_count": count,
                "first_date": min(days, default=None),
                "last_date": max(days, default=None),
                **self._details.get(table, {}),
            }
            self.engine.execute(
                f"insert into {self._schema}.loads ({', '.join(row)}) "
                f"values ({', '.join('?' * len(row))})",
                list(row.values()),
            )


@contextmanager
def transaction(engine: duckdb.DuckDBPyConnection, schema: str, origin: str) -> Iterator[Load]:
    load = Load(engine, schema, origin)
    engine.begin()
    try:
        yield load
        load._record()
    except BaseException:
        engine.rollback()
        raise
    engine.commit()
