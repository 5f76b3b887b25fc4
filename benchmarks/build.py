"""First builds and hourly runs, against DuckDB copying the same jobs from Parquet into a table."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.jobs import AS_OF, write_jobs
from benchmarks.measure import ROOT, Figure, Usage, python, runner
from runner.warehouses.duckdb import ENGINE_SETTINGS

TEAMS = [
    {"name": f"team{n}", "nodes": [f"*_{n}_*"], "users": [f"*@team{n}.example.com"]}
    for n in range(8)
]
HOURLY = ("--select", "+tag:ledger_hourly")


def copy_seconds(folder: Path, parquet: Path) -> float:
    """The yardstick. It is timed inside its process, so Python's start does not count."""
    script = (
        "import duckdb, pathlib, sys, time; began = time.perf_counter();"
        "engine = duckdb.connect('copy.duckdb');"
        "engine.execute('create table jobs as from read_parquet(?)', [sys.argv[1]]);"
        "engine.close();"
        "pathlib.Path('seconds').write_text(str(time.perf_counter() - began))"
    )
    python(folder, "-c", script, parquet)
    (folder / "copy.duckdb").unlink()
    return float((folder / "seconds").read_text())


def build_models(folder: Path, *options: str) -> tuple[float, Usage]:
    """The seconds that plain dbt spent running models, and the whole command's usage."""
    output = {"type": "duckdb", "path": "ledger.duckdb", "threads": 2, "settings": ENGINE_SETTINGS}
    profile = {"bq_ledger": {"target": "local", "outputs": {"local": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profile))
    usage = python(
        folder,
        *("-c", "from dbt.cli.main import cli; cli()", "build", "--project-dir", ROOT),
        *("--target-path", folder / "target", "--log-path", folder, "--log-level-file", "info"),
        *("--vars", f"ledger_as_of: '{AS_OF}'", "--exclude-resource-type", "test", *options),
    )
    return json.loads((folder / "target/run_results.json").read_text())["elapsed_time"], usage


def _landed(folder: Path, count: int, is_copied: bool = True, **shape: Any) -> tuple[float, Usage]:
    """The yardstick's seconds, and the ingest's usage."""
    write_jobs(folder / "jobs.parquet", count, **shape)
    (folder / "ledger.yml").write_text(json.dumps({"teams": TEAMS, "as_of": AS_OF.isoformat()}))
    yardstick = copy_seconds(folder, folder / "jobs.parquet") if is_copied else 0.0
    ingest = runner(folder, "ingest", "jobs.parquet")
    (folder / "jobs.parquet").unlink()
    return yardstick, ingest


def _hourly_seconds(folder: Path, count: int, **shape: Any) -> float:
    """The best of three, as the run is short. Each lands the same hour again."""
    write_jobs(folder / "hour.parquet", count, next_hour=True, **shape)
    timings = []
    for _ in range(3):
        runner(folder, "ingest", "hour.parquet")
        timings.append(build_models(folder, *HOURLY)[0])
    return min(timings)


def run(scale: float, folder: Path) -> Iterator[Figure]:
    count = int(1_000_000 * scale)
    yardstick, ingest = _landed(folder / "base", count)
    models, usage = build_models(folder / "base")
    hourly = _hourly_seconds(folder / "base", count)
    yield Figure(f"Yardstick: copy {count:,} jobs", yardstick, "s")
    yield Figure("First build, all models", models / yardstick, "times yardstick", at_most=2)
    yield Figure("First build, the whole command without tests", usage.seconds, "s")
    yield Figure("First build, peak memory", usage.peak_gb, "GB", at_most=2)
    yield Figure("Hourly run", hourly / yardstick, "times yardstick", at_most=0.4)
    parsing, rest = (runner(folder / "base", "build") for _ in range(2))
    yield Figure("`bq-ledger build` with nothing new, with tests", rest.seconds, "s")
    yield Figure("The first such build, which parses each query shape", parsing.seconds, "s")
    yield Figure("The same, peak memory", parsing.peak_gb, "GB", at_most=2)
    shutil.rmtree(folder / "base")

    for name, jobs, shape in [
        ("without Google's query hashes", count, {"hashes": False}),
        ("all queries distinct", count // 5, {"distinct_queries": True}),
        ("20 KB of SQL each", count // 10, {"extra_sql_bytes": 18_500}),
        ("40 more labels each", count // 5, {"extra_labels": 40}),
        ("one huge day", count // 5, {"huge_day": True}),
    ]:
        own_yardstick, _ = _landed(folder / "odd", jobs, **shape)
        ratio = build_models(folder / "odd")[0] / own_yardstick
        yield Figure(f"First build, {jobs:,} jobs, {name}", ratio, "times its own copy")
        shutil.rmtree(folder / "odd")

    _, long_ingest = _landed(folder / "long", count * 10, is_copied=False, days=600)
    long_models, long_usage = build_models(folder / "long")
    long_hourly = _hourly_seconds(folder / "long", count * 10, days=600)
    growth = (long_ingest.seconds + long_models) / (ingest.seconds + models)
    peak = max(long_ingest.peak_gb, long_usage.peak_gb)
    yield Figure(
        f"Ingest and first build, {count * 10:,} jobs", growth, "times the above", at_most=12
    )
    yield Figure("Its peak memory", peak, "GB", at_most=4)
    yield Figure("Hourly run, ten times the history", long_hourly / hourly, "times", at_most=1.3)
