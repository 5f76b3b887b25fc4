"""An estimate of what the ledger itself costs on BigQuery, at 2,000,000 jobs a month.

The statements are those that the real adapter sends to the loopback server, and Google's analyzer
says which columns and partitions each reads. Their sizes come from a synthetic company's ledger on
DuckDB. The rules are BigQuery's: 8 bytes a number, 2 more than its length a string, whole daily
partitions, and at least 10 MiB per table and statement. Clustering is assumed to save nothing.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import duckdb

from benchmarks.jobs import AS_OF, write_jobs
from benchmarks.measure import ROOT, Figure, runner

FLOOR = 10 * 2**20
USD_PER_BYTE = 6.25 / 2**40
JOBS_PER_DAY = 2_000_000 / 30
SAMPLE_DAYS = 9
# The name and row count of about five stages, which the synthetic jobs do not have.
STAGE_BYTES_PER_JOB = 110
NOON = "2026-03-10T19:00:00Z"
HOURLY = ("--select", "+tag:ledger_hourly", "--exclude-resource-type", "test")
# These hold only a recent window, however long the history.
WINDOW_DAYS = {"ledger_int_work_days": 56}
DAY_COLUMNS = ("data_date", "billing_date", "run_date", "run_day")


class Sizes:
    """Bytes of each table's columns: what the sample holds, and what each further day adds."""

    def __init__(self, database: Path, scale: float) -> None:
        self.held, self.daily = defaultdict(dict), defaultdict(dict)
        day = AS_OF.date() - timedelta(days=4)
        with duckdb.connect(database, read_only=True) as engine:
            tables = engine.sql(
                "select schema_name, table_name, list(column_name), list(data_type) "
                "from duckdb_columns() where not internal group by all"
            )
            for schema, table, names, types in tables.fetchall():
                day_column = next((name for name in DAY_COLUMNS if name in names), None)
                on_day = f"{day_column} = '{day}'" if day_column else "false"
                for name, kind in zip(names, types, strict=True):
                    size = {"VARCHAR": f'strlen("{name}") + 2', "BOOLEAN": "1"}.get(kind, "8")
                    [(held, daily)] = engine.sql(
                        f"select sum({size}), sum({size}) filter ({on_day}) from {schema}.{table} "
                        f'where "{name}" is not null'
                    ).fetchall()
                    self.held[table][name] = (held or 0) / scale
                    self.daily[table][name] = (daily or 0) / scale
        # Raw jobs are filed under the day of their load.
        self.daily["raw_jobs"] = {k: v / SAMPLE_DAYS for k, v in self.held["raw_jobs"].items()}

    def of(self, table: str, columns, days: float | None, history_days: int) -> float:
        daily = sum(self.daily[table].get(column, 0) for column in columns)
        if days is not None:
            return daily * min(days, history_days)
        held = sum(self.held[table].get(column, 0) for column in columns)
        return held + daily * (history_days - SAMPLE_DAYS)


def _days_read(reads, today: date) -> float | None:
    """None for the whole table. Today's partition is on average half full."""
    if not all(read.partition_column and read.is_bounded for read in reads):
        return None
    days = set()
    for low, high in (span for read in reads for span in read.ranges):
        first = date.fromisoformat(str(low)[:10])
        last = min(today, date.fromisoformat(str(high)[:10])) if high else today
        days.update(range(first.toordinal(), last.toordinal() + 1))
    return len(days) - 0.5 * (today.toordinal() in days)


def billed_bytes(
    scripts, sizes: Sizes, today: date, history_days: int, raw_days: float
) -> dict[str, float]:
    """By table. `raw_days` is how many days of jobs wait in raw_jobs for the daily build."""
    billed = defaultdict(float)
    for statement in (inner for script in scripts for inner in script.inner if inner.ran):
        by_table = defaultdict(list)
        for read in statement.reads:
            by_table[read.table].append(read)
        for name, reads in by_table.items():
            table, days = name.rpartition(".")[2], _days_read(reads, today)
            columns = set().union(*(read.columns for read in reads))
            if statement.type in ("MERGE", "DELETE") and name == statement.destination:
                columns = sizes.daily[table]
            if table == "raw_jobs":
                # Filed under the real day of the load, which is not the clock's.
                days = raw_days
            size = sizes.of(table, columns, WINDOW_DAYS.get(table, days), history_days)
            if table.startswith("JOBS"):
                size = sizes.of("raw_jobs", sizes.daily["raw_jobs"], days, history_days)
                size += STAGE_BYTES_PER_JOB * JOBS_PER_DAY * days
            billed[table] += max(FLOOR, size)
    return billed


def recorded_runs(folder: Path):
    """The statements of an hourly and of a daily run, at noon, once the back-fill is over."""
    sys.path.append(str(ROOT / "tests"))
    os.environ["NO_GCE_CHECK"] = "true"
    from support.bigquery import BigQueryServer
    from support.rows import dbt_job, later
    from support.workspace import Workspace

    workspace = Workspace(folder)
    with BigQueryServer() as server:
        server.write_profile(workspace)

        def build(hours: int, *options: str):
            now = later(NOON, hours=hours)
            at = later(now, minutes=-30)
            server.add_jobs(
                [dbt_job(at.replace(":", ""), "model.shop.a", at, at=at)], server.project
            )
            workspace.configure(as_of=now, backfill_days=365)
            # The runner's own check of the format is left out: a host runs plain dbt.
            server.statements.clear()
            runner(folder, "build", *options)
            return [script for script in server.statements if "bq_ledger" not in script.labels]

        build(-24)
        build(-20, *HOURLY)
        build(-1, *HOURLY)
        return build(0, *HOURLY), build(1)


def run(scale: float, folder: Path) -> Iterator[Figure]:
    write_jobs(folder / "jobs.parquet", int(JOBS_PER_DAY * SAMPLE_DAYS * scale), days=SAMPLE_DAYS)
    runner(folder, "ingest", "jobs.parquet")
    runner(folder, "build", "--exclude-resource-type", "test")
    sizes = Sizes(folder / "ledger.duckdb", scale)
    hourly, daily = recorded_runs(folder / "bigquery")
    today = date.fromisoformat(NOON[:10])

    reads_of_jobs = sum("INFORMATION_SCHEMA.JOBS" in read.table for s in hourly for read in s.reads)
    yield Figure("Reads of JOBS in a run", reads_of_jobs, "", at_most=1)
    yield Figure("Queries sent by an hourly run", len(hourly), "")
    yield Figure("Queries sent by a build of everything, with tests", len(daily), "")
    for years in (1, 5):
        hourly_usd, daily_usd = (
            sum(billed_bytes(scripts, sizes, today, 365 * years, raw_days).values())
            * USD_PER_BYTE
            * count
            for scripts, count, raw_days in [(hourly, 24 * 30, 0.5), (daily, 30, 1)]
        )
        history = f"{years} year{'s' * (years > 1)} of history"
        yield Figure(f"Hourly runs, {history}", hourly_usd, "USD a month", at_most=2)
        yield Figure(
            f"With a daily build, {history}", hourly_usd + daily_usd, "USD a month", at_most=5
        )
