"""A ledger in an embedded DuckDB file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from runner.errors import BadInput, Failure
from runner.profiles import Target
from runner.warehouses.base import Warehouse
from runner.warehouses.load import Load, create_tables, transaction

# Past the memory limit DuckDB spills to disk. Its own default is most of the machine.
ENGINE_SETTINGS = {"TimeZone": "UTC", "memory_limit": "1400MB", "preserve_insertion_order": False}


def connect(path: Path, read_only: bool = False, **config: Any) -> duckdb.DuckDBPyConnection:
    try:
        engine = duckdb.connect(path, read_only=read_only, config=config)
    except duckdb.Error as error:
        if "Could not set lock" in str(error):
            raise Failure(
                f"{path} is locked by another program: close it or let it finish, then try again"
            ) from error
        raise BadInput(f"{path} cannot be opened as a DuckDB ledger: {error}") from error
    engine.execute("; ".join(f"set {name} = '{value}'" for name, value in ENGINE_SETTINGS.items()))
    return engine


def _quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


class DuckDBWarehouse(Warehouse):
    def __init__(self, target: Target, dataset: str, read_only: bool) -> None:
        self.dataset = dataset
        self._path = Path(target.output.get("path", ":memory:")).expanduser()
        if read_only and not self._path.exists():
            raise Failure(f"no ledger at {self._path}: run `bq-ledger ingest`, then `build`")
        # dbt opens the file in this process too, which DuckDB allows only with equal options.
        self._engine = connect(self._path, read_only, **target.output.get("config_options", {}))
        [(self._catalog,)] = self._engine.execute("select current_database()").fetchall()

    def query(self, sql: str, **parameters: Any) -> pa.Table:
        found = self._engine.sql(re.sub(r"@(?=\w)", "$", sql), params=parameters)
        return found.to_arrow_table()

    def relation(self, schema: str, table: str) -> str:
        return _quoted(self._catalog, schema, table)

    def exists(self, schema: str, table: str) -> bool:
        try:
            self._engine.execute(f"from {self.relation(schema, table)} limit 0")
        except duckdb.CatalogException:
            return False
        return True

    @contextmanager
    def load(self, origin: str) -> Iterator[Load]:
        try:
            with transaction(self._engine, _quoted(self._catalog, self.raw_schema), origin) as load:
                yield load
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise Failure(f"could not write {origin} to {self._path}: {error}") from error

    def create_stored_tables(self) -> None:
        create_tables(self._engine, _quoted(self._catalog, self.raw_schema))

    def close(self) -> None:
        self._engine.close()
