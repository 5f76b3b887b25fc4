"""Synthetic JOBS rows for benchmarks, with about 1.5 KB of SQL each."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from runner.demo import jobs
from runner.demo.company import Company
from runner.demo.runs import Schedule
from runner.demo.scenario import Scenario

# The history ends at the Pacific midnight an hour before this, and the further hour ends here.
AS_OF = datetime(2026, 3, 1, 9, tzinfo=UTC)


def write_jobs(
    path: Path,
    count: int,
    days: int = 60,
    hashes: bool = True,
    seed: int = 1,
    next_hour: bool = False,
    **shape: Any,
) -> int:
    """Write about `count` jobs of a steady company as Parquet, and return how many there are.

    With `next_hour`, write only the hour that follows that same history. `shape` takes other
    fields of Scenario: nodes, extra_sql_bytes, extra_labels, distinct_queries, huge_day, as_of.
    """
    scenario = Scenario(count, days=days, seed=seed, hashes=hashes, **{"as_of": AS_OF} | shape)
    company = Company(scenario)
    schedule = Schedule(company)
    path.parent.mkdir(parents=True, exist_ok=True)
    return jobs.write_jobs(
        path, company, [schedule.next_hour()] if next_hour else schedule.history()
    )
