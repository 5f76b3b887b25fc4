"""The ledger that a command works on: its settings and its warehouse."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from runner.errors import BadInput
from runner.profiles import Target, bigquery_sibling
from runner.settings import STORED_SETTINGS, Settings
from runner.warehouses.base import Warehouse


@dataclass(frozen=True)
class Ledger:
    settings: Settings
    target: Target

    @property
    def dataset(self) -> str:
        return self.settings.dataset or f"{self.target.schema}_ledger"

    @property
    def google_output(self) -> dict[str, Any] | None:
        """The BigQuery target whose credentials read Google's APIs, also for a DuckDB ledger."""
        if self.target.output.get("type") == "bigquery":
            return self.target.output
        return bigquery_sibling(self.target, self.settings.source_target)

    @contextmanager
    def reading(self) -> Iterator[Warehouse]:
        with closing(self._connect(read_only=True)) as warehouse:
            warehouse.check_format()
            yield warehouse

    @contextmanager
    def writing(self, store_settings: bool = True) -> Iterator[Warehouse]:
        """Open the warehouse for loads, with its tables made and the given settings stored."""
        given = self.settings.given() if store_settings else {}
        with closing(self._connect(read_only=False)) as warehouse:
            warehouse.prepare({key: given[key] for key in STORED_SETTINGS if key in given})
            yield warehouse

    def _connect(self, read_only: bool) -> Warehouse:
        kind = self.target.output.get("type")
        if kind == "duckdb":
            from runner.warehouses.duckdb import DuckDBWarehouse

            return DuckDBWarehouse(self.target, self.dataset, read_only)
        if kind == "bigquery":
            from runner.warehouses.bigquery import BigQueryWarehouse

            cap = self.settings.max_bytes_billed
            return BigQueryWarehouse(self.target, self.dataset, read_only, cap)
        raise BadInput(f"target `{self.target.name}` has type `{kind}`: use bigquery or duckdb")
