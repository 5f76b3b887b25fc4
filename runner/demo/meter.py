"""Meter the generated jobs as Google would, without the ledger's models."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from runner.demo.company import Company
from runner.demo.prices import USD_PER_SLOT_HOUR, USD_PER_TIB

_METERED = (
    "project_id location start_time end_time statement_type edition reservation_id "
    "total_slot_ms total_bytes_billed true_bytes_billed"
)


class Meter:
    def __init__(self, company: Company) -> None:
        scenario = company.scenario
        self.began = scenario.midnight(0)
        seconds = scenario.midnight(scenario.days) - self.began
        # What the jobs cost as far as JOBS shows it, so without the bytes that it hides.
        self.jobs_usd = 0.0
        self.hourly_tib: dict[tuple[int, str, str], float] = defaultdict(float)
        self._slot_steps = {name: np.zeros(seconds + 1) for name in company.baseline_slots}

    def observe(self, jobs: pa.Table) -> None:
        kind = pc.field("statement_type")
        queries = jobs.select(_METERED.split()).filter(kind.is_valid() & (kind != "SCRIPT"))
        self._add_on_demand(queries.filter(pc.field("edition").is_null()))
        for reservation, steps in self._slot_steps.items():
            reserved = queries.filter(pc.field("reservation_id") == reservation)
            slot_seconds = reserved["total_slot_ms"].fill_null(0).to_numpy() / 1000
            self.jobs_usd += slot_seconds.sum() / 3600 * USD_PER_SLOT_HOUR
            first = _seconds(reserved["start_time"]) - self.began
            after = _seconds(reserved["end_time"]) - self.began + 1
            np.add.at(steps, first, slot_seconds / (after - first))
            np.subtract.at(steps, after, slot_seconds / (after - first))

    def slots_by_minute(self, reservation: str) -> NDArray[np.float64]:
        """The average number of slots in use."""
        by_second = self._slot_steps[reservation][:-1].cumsum()
        return np.asarray(by_second.reshape(-1, 60).mean(axis=1).round(3))

    def _add_on_demand(self, jobs: pa.Table) -> None:
        shown = pc.sum(jobs["total_bytes_billed"], min_count=0).as_py()
        self.jobs_usd += shown / 2**40 * USD_PER_TIB
        jobs = jobs.append_column("hour", pa.array(_seconds(jobs["end_time"]) // 3600 * 3600))
        keys = ["hour", "project_id", "location"]
        for row in jobs.group_by(keys).aggregate([("true_bytes_billed", "sum")]).to_pylist():
            key = row["hour"], row["project_id"], row["location"].lower()
            self.hourly_tib[key] += row["true_bytes_billed_sum"] / 2**40


def _seconds(times: pa.ChunkedArray) -> NDArray[np.int64]:
    return np.asarray(times.cast(pa.int64()).to_numpy() // 1_000_000)
