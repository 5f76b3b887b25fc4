"""What the package's hooks add to a host's run, and what the on-run-end macro sends."""

import json
import os
import statistics
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from benchmarks.measure import ROOT, Figure

MODELS = 500
RUNS = 3


def run(scale: float, folder: Path) -> Iterator[Figure]:
    os.environ.update(DO_NOT_TRACK="1", NO_GCE_CHECK="true", DBT_PROFILES_DIR=".")
    sys.path.append(str(ROOT / "tests"))
    from support.bigquery import BigQueryServer
    from support.host import install_host

    host = install_host(folder)
    # With a job landed the hook also looks for this run's jobs, as it does on BigQuery.
    host.run("ingest", ROOT / "tests" / "cases" / "jobs.ndjson")
    count = round(MODELS * scale)
    for number in range(count):
        host.write(f"models/many/model_{number}.sql", f"select {number} as n")
    seconds = []
    for _ in range(RUNS):
        host.dbt("run", "--select", "shop.many")
        seconds.append(_hook_seconds(host.folder / "target" / "run_results.json"))
    name = f"Hooks in a run of {count:,} models on DuckDB"
    yield Figure(name, statistics.median(seconds), "s", at_most=1)

    many = host.dbt("run-operation", "log_many_results", "--args", "{count: 20000}")
    began, ended = (
        e.info.ts.ToDatetime()
        for e in many.events
        if e.info.name == "JinjaLogDebug" and e.data.msg in ("logging", "logged")
    )
    yield Figure("Logging 20,000 results on DuckDB", (ended - began).total_seconds(), "s")

    with BigQueryServer() as server:
        host.use_targets(prod=server.output())
        host.dbt("run-operation", "log_many_results", "--args", "{count: 2000}")
        yield Figure(
            "Sent to BigQuery for 2,000 results", len(server.statements), "queries", at_most=3
        )
        server.statements.clear()
        host.dbt("run-operation", "log_many_results", "--args", "{count: 20000}")
        largest = max(len(script.sql.encode()) for script in server.statements)
        yield Figure("Largest query for 20,000 results", largest / 1024, "KiB", at_most=1024)


def _hook_seconds(run_results: Path) -> float:
    """By dbt's own timing: the difference between two whole runs is lost in their noise."""
    results = json.loads(run_results.read_text())["results"]
    return sum(
        (
            datetime.fromisoformat(step["completed_at"])
            - datetime.fromisoformat(step["started_at"])
        ).total_seconds()
        for result in results
        if result["unique_id"].startswith("operation.bq_ledger.")
        for step in result["timing"]
    )
