"""Turn runs into rows of INFORMATION_SCHEMA.JOBS, and write them as Parquet in bounded chunks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from runner.demo.company import Company
from runner.demo.tables import BYTES_PER_ROW
from runner.demo.work import DBT_VERSIONS, Work

_CHUNK_BYTES = 48_000_000
_NOT_IN_JOBS = ["true_bytes_billed", "row_count", "run_id", "subject"]


def write_jobs(
    path: Path,
    company: Company,
    runs: Iterable[pa.Table],
    observers: Iterable[Callable[[pa.Table], None]] = (),
) -> int:
    """Write the jobs of these runs and count them. Observers see each chunk, hidden facts too."""
    count = 0
    with ExitStack() as stack:
        writer = None
        for chunk in _job_chunks(company, runs):
            for observe in observers:
                observe(chunk)
            jobs = chunk.drop_columns(_NOT_IN_JOBS)
            writer = writer or stack.enter_context(pq.ParquetWriter(path, jobs.schema))
            writer.write_table(jobs)
            count += jobs.num_rows
    return count


def _job_chunks(company: Company, days: Iterable[pa.Table]) -> Iterator[pa.Table]:
    scenario = company.scenario
    catalogue = pa.Table.from_pylist([row for work in company.works for row in _statements(work)])
    lengths = np.array([len(work.statements) for work in company.works])
    firsts = lengths.cumsum() - lengths
    query = Path(__file__).with_suffix(".sql").read_text()
    excluded = ", ".join(f"'C{n:07}'" for n in range(scenario.extra_sql_bytes // 12))
    parameters = {
        "seed": str(scenario.seed),
        "days": scenario.days,
        "first_date": scenario.date_of(0),
        "upgrade_day": company.dbt_upgrade_day,
        "old_version": DBT_VERSIONS[0],
        "new_version": DBT_VERSIONS[1],
        "padding": excluded and f" and customer_id not in ({excluded})",
        "extra_labels": scenario.extra_labels,
        "hashes": scenario.hashes,
    }
    row_bytes = 2_000 + scenario.extra_sql_bytes + 40 * scenario.extra_labels
    with duckdb.connect() as engine:
        engine.execute("set TimeZone = 'UTC'")
        for runs in _in_chunks(days, max(1, _CHUNK_BYTES // row_bytes)):
            work = runs["work"].to_numpy()
            counts = lengths[work]
            run = np.repeat(np.arange(len(work)), counts)
            position = np.arange(len(run)) - (counts.cumsum() - counts)[run]
            parts = catalogue.take(firsts[work[run]] + position), runs.take(run)
            columns = {name: part[name] for part in parts for name in part.column_names}
            engine.register("statements", pa.table(columns))
            yield engine.sql(query, params=parameters).to_arrow_table()


def _in_chunks(tables: Iterable[pa.Table], rows: int) -> Iterator[pa.Table]:
    pending: list[pa.Table] = []
    for table in tables:
        rest = pa.concat_tables([*pending, table])
        while rest.num_rows > rows:
            yield rest.slice(0, rows)
            rest = rest.slice(rows)
        pending = [rest]
    yield from pending


def _statements(work: Work) -> Iterator[dict[str, Any]]:
    shares = [statement.share for statement in work.statements]
    for position, statement in enumerate(work.statements):
        yield {
            "position": position,
            "is_last": position == len(shares) - 1,
            "share": float(statement.share),
            "share_before": float(sum(shares[1:position])),
            "first_share": float(shares[:2][-1]),
            "sql": statement.sql,
            "statement_type": statement.statement_type,
            "query_hash": statement.query_hash,
            "reads": list(map(_reference, statement.reads)),
            "writes": statement.writes and _reference(statement.writes),
            "table_rows": work.rebuilds.gib * 2**30 / BYTES_PER_ROW if work.rebuilds else None,
            "growth": work.rebuilds.daily_growth if work.rebuilds else None,
            "project_id": work.project or work.team.project,
            "location": work.team.location.upper(),
            "user_email": work.user,
            "id_pattern": work.job_id,
            "labels": [{"key": key, "value": value} for key, value in work.labels.items()],
            "reservation": work.reservation,
            "error_reason": work.error[0],
            "error_message": work.error[1],
            "hides_bytes": work.hides_bytes,
            "subject": work.subject,
        }


def _reference(table: str) -> dict[str, str]:
    return dict(zip(("project_id", "dataset_id", "table_id"), table.split("."), strict=True))
