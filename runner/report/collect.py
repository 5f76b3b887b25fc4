"""Run the report's queries. Each file in queries/ becomes the page's table of the same name."""

import re
from dataclasses import asdict, astuple, dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import jinja2
import pyarrow as pa

from runner.ledger import Ledger
from runner.warehouses.base import Warehouse
from runner.why import last_whole_day

_QUERIES = Path(__file__).parent / "queries"
PERIOD_DAYS = (7, 30, 90)
_CHANGE_DAYS = 30
_CHARGEBACK_DAYS = 400


@dataclass(frozen=True)
class Limits:
    """How many rows the page lists. Money beyond a limit is summed into rows with no name."""

    teams: int = 60
    nodes: int = 6_000
    histories: int = 1_000
    runs: int = 3_000
    tasks: int = 20_000
    causes: int = 4_000
    findings: int = 600
    places: int = 200  # Each of datasets, reservations and projects.
    tables: int = 5_000
    columns: int = 24_000
    consumers: int = 6_000

    def halved(self) -> "Limits":
        return Limits(*(max(1, limit // 2) for limit in astuple(self)))


class _Queries:
    def __init__(self, warehouse: Warehouse, limits: Limits) -> None:
        self._warehouse = warehouse
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_QUERIES), undefined=jinja2.StrictUndefined
        )
        self._templates.globals.update(gold=warehouse.gold, limits=limits, periods=PERIOD_DAYS)
        self.parameters: dict[str, Any] = {}

    def run(self, name: str) -> pa.Table:
        sql = self._templates.get_template(f"{name}.sql").render()
        used = {key: self.parameters[key] for key in re.findall(r"@(\w+)", sql)}
        return self._warehouse.query(sql, **used)


def collect(
    ledger: Ledger, warehouse: Warehouse, limits: Limits
) -> tuple[dict[str, Any], dict[str, pa.Table]]:
    """The facts that frame the page, and its tables."""
    queries = _Queries(warehouse, limits)
    [extent] = queries.run("extent").to_pylist()
    whole_day = last_whole_day(ledger, warehouse)
    last_day = whole_day or extent["latest_day"] or ledger.settings.now().date()
    queries.parameters.update(_date_bounds(last_day))

    teams = queries.run("teams")["team"].to_pylist()
    queries.parameters["teams"] = [*teams, "unattributed"]
    tables = {"runs": queries.run("runs")}
    queries.parameters["runs_from"] = min(tables["runs"]["run_date"].to_pylist(), default=last_day)
    for path in sorted(_QUERIES.glob("[!_]*.sql")):
        if path.stem not in ("extent", "teams", "runs"):
            tables[path.stem] = queries.run(path.stem)

    facts = {
        "dataset": ledger.dataset,
        "written_at": datetime.now(UTC),
        "first_day": extent["first_day"],
        "first_job_day": extent["first_job_day"],
        "last_day": last_day,
        "last_day_is_whole": whole_day is not None,
        "changes_from": queries.parameters["changes_from"],
        "periods": PERIOD_DAYS,
        "limits": asdict(limits),
    }
    return facts, tables


def _date_bounds(last_day: date) -> dict[str, date]:
    def start_of(days: int) -> date:
        return last_day - timedelta(days - 1)

    return {
        "last_day": last_day,
        "first_day": start_of(max(PERIOD_DAYS)),
        "earliest_day": start_of(2 * max(PERIOD_DAYS)),
        "changes_from": start_of(_CHANGE_DAYS),
        "months_from": start_of(_CHARGEBACK_DAYS).replace(day=1),
        **{f"from_{days}": start_of(days) for days in PERIOD_DAYS},
        **{f"before_{days}": start_of(2 * days) for days in PERIOD_DAYS},
    }
