"""A ledger in BigQuery. Loads gather in a scratch DuckDB file, and leave as Parquet load jobs."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa

from runner.errors import Failure
from runner.profiles import Target
from runner.project import StoredTable, stored_tables
from runner.warehouses.base import Warehouse
from runner.warehouses.bigquery_connection import BigQueryConnection
from runner.warehouses.bigquery_errors import NO_SPACE, AccessDenied
from runner.warehouses.duckdb import connect
from runner.warehouses.load import Load, create_tables, transaction

# A table takes 1,500 load jobs a day, so loads wait for one another up to this many rows.
SHIP_AT_ROWS = 2_000_000
# A build sees a load only through these, so they follow the rows that they describe.
_BOOKKEEPING = ("versions", "loads")
_SCRATCH_SCHEMA = "unsent"


class BigQueryWarehouse(Warehouse):
    def __init__(
        self, target: Target, dataset: str, read_only: bool, max_bytes_billed: int
    ) -> None:
        self.dataset = dataset
        self.connection = BigQueryConnection(target.output, max_bytes_billed)
        self.query_in = self.connection.query_in
        self._read_only = read_only
        self._resources = ExitStack()
        self._resources.enter_context(closing(self.connection))
        self._listings: dict[str, set[str] | None] = {}
        self._unsent: Counter[str] = Counter()
        self._failure: Failure | None = None

    def query(self, sql: str, **parameters: Any) -> pa.Table:
        if any(self.stored(table) in sql for table in self._unsent):
            self.flush()
        return self.query_in(None, None, sql, **parameters).read_all()

    def relation(self, schema: str, table: str) -> str:
        names = (self.connection.project, schema, table)
        return ".".join(
            "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`" for name in names
        )

    def exists(self, schema: str, table: str) -> bool:
        return table in (self._listing(schema) or ())

    def home_scope(self) -> dict[str, str]:
        location = self.connection.location_of(self.raw_schema)
        return {"project": self.connection.execution_project, "location": location.lower()}

    def check_format(self) -> dict[str, Any]:
        try:
            return super().check_format()
        except AccessDenied:
            # The raw dataset holds query text, so a reader may well be granted only the gold one.
            if self._read_only:
                return {}
            raise

    def create_stored_tables(self) -> None:
        present = self._listing(self.raw_schema)
        if present is None:
            self.connection.create_dataset(self.raw_schema)
        if missing := [t for t in stored_tables().values() if t.name not in (present or ())]:
            # One script, which goes on to clear each expiry even if this process dies.
            script = "\n".join(map(self._definition, missing))
            self.connection.execute(script, f"create the tables of {self.raw_schema}")
            self._listings[self.raw_schema] = set(stored_tables())

    @contextmanager
    def load(self, origin: str) -> Iterator[Load]:
        if self._failure:
            raise self._failure
        with self._scratch_errors(), transaction(self._scratch, _SCRATCH_SCHEMA, origin) as load:
            yield load
        self._unsent.update({**dict.fromkeys(_BOOKKEEPING, 0), **load.row_counts})
        if self._unsent.total() >= SHIP_AT_ROWS:
            self.flush()

    def flush(self) -> None:
        # Whether the last job of a failed shipment landed may be unknown, so none is sent again.
        if self._failure:
            raise self._failure
        data = sorted(self._unsent.keys() - set(_BOOKKEEPING))
        try:
            for table in [*data, *_BOOKKEEPING] if self._unsent else ():
                self._ship(stored_tables()[table])
        except BaseException as error:
            cause = error.message if isinstance(error, Failure) else "sending was interrupted"
            self._failure = Failure(f"{cause}\nThe load is incomplete: run the command again.")
            if isinstance(error, Failure):
                raise self._failure from error
            raise
        self._unsent.clear()

    def close(self) -> None:
        with self._resources:
            self.flush()

    def _listing(self, schema: str) -> set[str] | None:
        if schema not in self._listings:
            self._listings[schema] = self.connection.table_names(schema)
        return self._listings[schema]

    def _definition(self, table: StoredTable) -> str:
        """The same table as the macro create_tables makes."""
        name = self.stored(table.name)
        columns = ", ".join(f"`{column}` {kind}" for column, kind in table.columns.items())
        create = f"create table if not exists {name} ({columns})"
        expiry = "expiration_timestamp = null"
        if "data_date" in table.columns and table.name != "versions":
            create += " partition by data_date"
            expiry += ", partition_expiration_days = null"
        if table.cluster_by:
            create += f" cluster by {', '.join(table.cluster_by)}"
        return f"{create};\nalter table {name} set options ({expiry});"

    @cached_property
    def _scratch(self) -> duckdb.DuckDBPyConnection:
        engine = self._resources.enter_context(connect(self.connection.folder / "scratch.duckdb"))
        create_tables(engine, _SCRATCH_SCHEMA)
        return engine

    @contextmanager
    def _scratch_errors(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise Failure(
                f"could not write to {self.connection.folder}: {error}\n{NO_SPACE}"
            ) from error

    def _ship(self, table: StoredTable) -> None:
        path = self.connection.folder / "shipment.parquet"
        # Only with a zone is a Parquet timestamp sure to be read as a TIMESTAMP.
        columns = ", ".join(
            f"timezone('UTC', {name}) as {name}" if kind == "timestamp" else name
            for name, kind in table.columns.items()
        )
        # A cursor of its own does not see a load that is still open.
        with self._scratch_errors(), self._scratch.cursor() as cursor:
            source = f"{_SCRATCH_SCHEMA}.{table.name}"
            if cursor.sql(f"select 1 from {source} limit 1").fetchall():
                cursor.sql(f"select {columns} from {source}").write_parquet(str(path))
                self.connection.append_parquet(self.raw_schema, table.name, path)
                cursor.execute(f"delete from {source}")
