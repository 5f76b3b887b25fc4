"""What reservations and storage add to a first build, against DuckDB copying those inputs."""

import json
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.build import TEAMS, build_models, copy_seconds
from benchmarks.jobs import AS_OF, write_jobs
from benchmarks.measure import Figure, runner

RESERVATION_DAYS = 180
# As far back as a first live read goes.
STORAGE_DAYS = 30
_LAST_DAY = "date '2026-02-28'"
_TABLE = """
    'project-' || n % 10 as project_id, 'us' as location, 'dataset_' || n % 500 as table_schema,
    'table_' || md5(n::text)[:12] as table_name"""


def _inputs(reservations: int, tables: int) -> dict[str, str]:
    return {
        "reservations": f"""
            select
                timestamp '2026-03-01 08:00' - to_minutes(minute + 1) as period_start,
                'admin' as project_id,
                'admin:US.reservation-' || n as reservation_id,
                'reservation-' || n as reservation_name,
                'ENTERPRISE' as edition,
                50 * (n % 4) as slot_capacity,
                50 * (n % 4) as slots_assigned,
                (hash(n, minute) % 8 * 3000)::bigint as period_autoscale_slot_seconds,
                true as is_creation_region
            from (
                select i // {reservations} as minute, i % {reservations} as n
                from range({RESERVATION_DAYS * 1440 * reservations}) as rows(i))""",
        "commitments": """
            select timestamp '2025-01-01' as change_timestamp, 'admin' as project_id,
                'us' as location, '1' as capacity_commitment_id, 'CREATE' as action,
                'ACTIVE' as state, 'ANNUAL' as commitment_plan, 'ENTERPRISE' as edition,
                500 as slot_count""",
        "usage": f"""
            select {_LAST_DAY} - day::integer as usage_date, {_TABLE},
                (hash(n, day) % 1e10)::bigint as billable_active_logical_usage,
                (hash(n) % 1e10)::bigint as billable_long_term_logical_usage,
                billable_active_logical_usage + billable_long_term_logical_usage
                    as billable_total_logical_usage,
                0::bigint as billable_active_physical_usage,
                0::bigint as billable_long_term_physical_usage,
                0::bigint as billable_total_physical_usage
            from (
                select i // {tables} as day, i % {tables} as n
                from range({STORAGE_DAYS * tables}) as rows(i))""",
        "sizes": f"""
            select {_LAST_DAY} as snapshot_date, {_TABLE},
                (hash(n) % 1e11)::bigint as active_logical_bytes,
                active_logical_bytes // 5 as active_physical_bytes
            from range({tables}) as rows(n)""",
    }


def run(scale: float, folder: Path) -> Iterator[Figure]:
    reservations, tables = max(1, round(20 * scale)), int(100_000 * scale)
    jobs, inputs = folder / "jobs.parquet", folder / "inputs"
    write_jobs(jobs, int(100_000 * scale))
    inputs.mkdir()
    with duckdb.connect() as engine:
        engine.execute("set enable_progress_bar = false")
        for name, select in _inputs(reservations, tables).items():
            engine.sql(select).write_parquet(str(inputs / f"{name}.parquet"))
    yardstick = sum(copy_seconds(folder, path) for path in inputs.iterdir())

    builds = []
    for ledger, paths in ((folder / "without", [jobs]), (folder / "with", [jobs, inputs])):
        ledger.mkdir()
        (ledger / "ledger.yml").write_text(json.dumps({"teams": TEAMS, "as_of": AS_OF.isoformat()}))
        runner(ledger, "ingest", *paths)
        builds.append(build_models(ledger))
    (without, _), (with_bill, usage) = builds

    sizes = f"{reservations} reservations for {RESERVATION_DAYS} days, {tables:,} tables"
    yield Figure(f"Yardstick: copy {sizes} for {STORAGE_DAYS} days", yardstick, "s")
    added = (with_bill - without) / yardstick
    yield Figure("Added to a first build", added, "times the yardstick", at_most=2)
    yield Figure("That build's peak memory", usage.peak_gb, "GB", at_most=2)
