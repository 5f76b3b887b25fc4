"""What the runner needs of a warehouse."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa

from runner.errors import Failure
from runner.project import STORED_FORMAT
from runner.warehouses.load import Load


class Warehouse(ABC):
    dataset: str

    @abstractmethod
    def query(self, sql: str, **parameters: Any) -> pa.Table:
        """Run SQL that both dialects read. It names its parameters `@like_this`."""

    @abstractmethod
    def relation(self, schema: str, table: str) -> str:
        """The table's full, quoted name."""

    @abstractmethod
    def exists(self, schema: str, table: str) -> bool: ...

    @abstractmethod
    def load(self, origin: str) -> AbstractContextManager[Load]:
        """Begin a load. An exception inside the block lands nothing."""

    @abstractmethod
    def create_stored_tables(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def flush(self) -> None:  # noqa: B027
        """Send the finished loads that were held back. Until this or `close`, none has landed."""

    def home_scope(self) -> dict[str, str] | None:
        """The project and location whose views a build reads in SQL, if there is one."""
        return None

    @property
    def raw_schema(self) -> str:
        return f"{self.dataset}_raw"

    def stored(self, table: str) -> str:
        return self.relation(self.raw_schema, table)

    def gold(self, name: str) -> str:
        """A gold table, named without its prefix."""
        if not self.exists(self.dataset, f"ledger_{name}"):
            raise Failure(f"{self.dataset}.ledger_{name} is not built yet: run `bq-ledger build`")
        return self.relation(self.dataset, f"ledger_{name}")

    def rows(self, sql: str, **parameters: Any) -> list[dict[str, Any]]:
        return list(self.query(sql, **parameters).to_pylist())

    def stored_settings(self) -> dict[str, Any]:
        if not self.exists(self.raw_schema, "settings"):
            return {}
        rows = self.rows(
            f"select setting, value_json from {self.stored('settings')} order by loaded_at"
        )
        return {row["setting"]: json.loads(row["value_json"]) for row in rows}

    def check_format(self) -> dict[str, Any]:
        """Refuse a ledger from a later release. Returns the stored settings."""
        stored = self.stored_settings()
        if stored.get("format", STORED_FORMAT) > STORED_FORMAT:
            raise Failure(
                f"this ledger is stored in format {stored['format']}, and this release reads "
                f"format {STORED_FORMAT}: upgrade bq-ledger"
            )
        return stored

    def prepare(self, settings: Mapping[str, Any]) -> None:
        stored = self.check_format()
        self.create_stored_tables()
        changed = [
            {"setting": key, "value_json": json.dumps(value)}
            for key, value in {"format": STORED_FORMAT, **settings}.items()
            if stored.get(key) != value
        ]
        if changed:
            with self.load("settings") as load:
                load.append_rows("settings", changed)
