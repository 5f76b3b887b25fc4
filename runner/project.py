"""What the runner reads from the bundled dbt project, so that it is declared only once."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_IN_WHEEL = Path(__file__).parent / "dbt_project"
PROJECT_DIR = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parent.parent

STORED_FORMAT = 1


@dataclass(frozen=True)
class StoredTable:
    """A table declared in models/sources. `columns` maps each name to its GoogleSQL type."""

    name: str
    columns: dict[str, str]
    dated_by: str | None
    cluster_by: list[str]


def _read(path: Path) -> Any:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


@cache
def default_settings() -> dict[str, Any]:
    declared = _read(PROJECT_DIR / "dbt_project.yml")["vars"]
    settings = {name.removeprefix("ledger_"): value for name, value in declared.items()}
    settings["findings"] = settings.pop("findings_defaults")
    return settings


def finding_kinds() -> list[str]:
    rules = (PROJECT_DIR / "models" / "findings" / "rules").glob("*.sql")
    return sorted(path.stem.removeprefix("ledger_finding_") for path in rules)


@cache
def stored_tables() -> dict[str, StoredTable]:
    tables = {}
    for path in sorted((PROJECT_DIR / "models" / "sources").glob("*.yml")):
        for table in _read(path)["sources"][0]["tables"]:
            meta = table.get("config", {}).get("meta", {})
            tables[table["name"]] = StoredTable(
                name=table["name"],
                columns={column["name"]: column["data_type"] for column in table["columns"]},
                dated_by=meta.get("dated_by"),
                cluster_by=meta.get("cluster_by", []),
            )
    return tables


def gold_tables() -> list[str]:
    """The gold tables' names, without their prefix."""
    models = (PROJECT_DIR / "models" / "gold").rglob("ledger_*.sql")
    # The hook's log is a source, so that dbt cannot drop it. Only the macros create it.
    return sorted([*(path.stem.removeprefix("ledger_") for path in models), "dbt_job_log"])
