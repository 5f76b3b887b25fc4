"""Write all of a synthetic company's files into a folder."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from runner.demo import capacity, storage
from runner.demo.billing_export import billing_export
from runner.demo.company import Company
from runner.demo.dataform_replies import write_dataform_replies
from runner.demo.dbt_artifacts import write_dbt_artifacts
from runner.demo.incidents import Planted, plant
from runner.demo.jobs import write_jobs
from runner.demo.meter import Meter
from runner.demo.recent_runs import RecentRuns
from runner.demo.runs import Schedule
from runner.demo.scenario import Scenario
from runner.demo.teams import TEAMS

# What `ingest` has readers for.
_INGESTED = ("jobs.parquet", "dbt", "dataform", "bill", "catalog")


@dataclass(frozen=True)
class Generated:
    inputs: list[Path]
    job_count: int
    jobs_usd: float  # What ledger_jobs should sum to, by the generator's own arithmetic.
    incidents: list[Planted]
    cause: Planted | None


def generate(folder: Path, scenario: Scenario) -> Generated:
    """Write jobs.parquet, dbt/, dataform/, bill/, catalog/ and ledger.yml. None may exist yet."""
    company = Company(scenario)
    incidents, cause = plant(company)
    meter, recent = Meter(company), RecentRuns(company)
    folder.mkdir(parents=True, exist_ok=True)
    runs = Schedule(company).history()
    count = write_jobs(folder / "jobs.parquet", company, runs, [meter.observe, recent.observe])
    write_dbt_artifacts(folder / "dbt", company, recent.of("dbt"))
    write_dataform_replies(folder / "dataform", company, recent.of("dataform"))

    reservations = capacity.reservations_timeline(company, meter)
    usage = storage.usage_timeline(company)
    _write_tables(
        folder / "bill",
        reservations_timeline=reservations,
        capacity_commitment_changes=capacity.commitment_changes(company),
        table_storage_usage_timeline=usage,
        table_storage=storage.table_storage(company),
        schemata_options=storage.schemata_options(company),
        billing_export=billing_export(scenario, meter, reservations, usage),
    )
    _write_tables(
        folder / "catalog",
        tables=storage.tables(company),
        column_field_paths=storage.column_field_paths(company),
    )
    _write_settings(folder / "ledger.yml", scenario)
    return Generated([folder / name for name in _INGESTED], count, meter.jobs_usd, incidents, cause)


def _write_tables(folder: Path, **tables: pa.Table) -> None:
    folder.mkdir()
    for name, table in tables.items():
        pq.write_table(table, folder / f"{name}.parquet")


def _write_settings(path: Path, scenario: Scenario) -> None:
    teams = [
        {
            "name": team.name,
            "users": [team.person("*")],
            "projects": [team.project],
            # Room for storage, idle slots and some waste, so that only some teams overspend.
            "monthly_budget_usd": round(team.monthly_usd * 1.9, -3),
        }
        for team in TEAMS
    ]
    settings = {
        "as_of": scenario.as_of.isoformat(timespec="seconds"),
        "gold_datasets": ["marts"],
        "teams": teams,
    }
    path.write_text(yaml.safe_dump(settings, sort_keys=False))
