"""Decide when each piece of work runs, what it uses and how it ends, a day at a time."""

import hashlib
import uuid
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from runner.demo.company import Company
from runner.demo.prices import DAYS_A_MONTH, USD_PER_TIB

_ATTEMPTS = 3
Numbers = NDArray[np.float64]


def run_id(seed: int, pipeline: str, began: int) -> str:
    digest = hashlib.sha256(f"{seed} {pipeline} {began}".encode()).digest()
    identity = uuid.UUID(bytes=digest[:16], version=4)
    return f"{began}-{identity}" if pipeline.startswith("dataform") else str(identity)


class Schedule:
    def __init__(self, company: Company) -> None:
        self._scenario = scenario = company.scenario
        self._works = works = company.works
        self._hours = np.array([hour for work in works for hour in work.hours])
        self._timed = np.repeat(np.arange(len(works)), [len(work.hours) for work in works])
        self._pipelines = sorted({work.pipeline or "" for work in works} | {""})
        self._pipeline = np.array([self._pipelines.index(work.pipeline or "") for work in works])
        position = {work: index for index, work in enumerate(works)}
        self._needs = np.array([position[work.needs] if work.needs else -1 for work in works])
        self._traits = {
            name: np.array([getattr(work, name) for work in works], float)
            for name in (
                *("monthly_usd", "delay_seconds", "runs_a_day", "weekend", "slowness"),
                *("slot_hours_per_tib", "cache_rate", "cancel_rate", "shapes"),
            )
        }
        self._size, self._effort = self._per_day("size"), self._per_day("effort")
        self._failure_rate = self._per_day("failure_rate")
        self._plan_counts(scenario.jobs)

    def _per_day(self, name: str) -> Numbers:
        """A row for each day, with one for the day after the history, and a column per work."""
        values = np.empty((self._scenario.days + 1, len(self._works)))
        for index, work in enumerate(self._works):
            values[:, index] = getattr(work, name)
        return values

    def _plan_counts(self, jobs: int) -> None:
        """Give people the jobs that the schedules leave over, and size runs to the spend."""
        scenario, traits = self._scenario, self._traits
        is_weekend = [scenario.date_of(day).weekday() > 4 for day in range(scenario.days + 1)]
        self._activity = self._per_day("active")
        self._activity[is_weekend] *= traits["weekend"]
        timed = np.bincount(self._timed, minlength=len(self._works))
        is_elastic = (timed == 0) & np.isnan(traits["runs_a_day"])
        if scenario.huge_day:
            self._activity[-2, is_elastic] = self._activity[:-2, is_elastic].sum(axis=0) + 1
        jobs_a_run = np.array([len(work.statements) for work in self._works])
        weight = self._activity[:-1].sum(axis=0) * jobs_a_run
        fixed = np.nan_to_num(traits["runs_a_day"])
        spare = jobs - weight @ (timed + fixed)
        self._by_people = np.where(is_elastic, max(1, spare / weight[is_elastic].sum()), fixed)
        self._kept = jobs / (weight @ (timed + self._by_people))
        paid_runs = (timed + self._by_people) * (5 + 2 * traits["weekend"]) / 7
        paid_runs *= (1 - traits["cache_rate"]) * DAYS_A_MONTH
        self._tib = traits["monthly_usd"] / USD_PER_TIB / paid_runs

    def history(self) -> Iterator[pa.Table]:
        return (self._runs(day, self._kept) for day in range(self._scenario.days))

    def next_hour(self) -> pa.Table:
        """An average hour's runs, begun in the hour after the history."""
        return self._runs(self._scenario.days, self._kept / 24, within_seconds=3600)

    def _runs(self, day: int, kept: float, within_seconds: int = 86_400) -> pa.Table:
        scenario, traits = self._scenario, self._traits
        random = np.random.default_rng([scenario.seed, day])
        work, hour = self._starts(day, random)
        is_kept = random.random(len(work)) < kept
        work, hour = work[is_kept], hour[is_kept]
        work, hour, attempt, failed = self._with_retries(day, work, hour, random)
        count = len(work)

        by_people = self._by_people[work] > 0
        spread = np.where(by_people, 0.3, 0.04)
        tib = self._tib[work] * self._size[day, work] * random.lognormal(-(spread**2) / 2, spread)
        effort = self._effort[day, work] * random.lognormal(0, 0.07, count)
        slot_hours = tib * traits["slot_hours_per_tib"][work]
        seconds = (1.5 + 16 * np.sqrt(slot_hours)) * effort * traits["slowness"][work]
        offset = hour * 3600 + traits["delay_seconds"][work] + attempt * (seconds * 1.3 + 30)
        start = scenario.midnight(day) + (offset + random.uniform(0, 5, count)) % within_seconds
        if day < scenario.days:
            start = np.minimum(start, scenario.midnight(scenario.days) - seconds - 5)
        luck = random.random(count)
        cached = ~failed & (luck < traits["cache_rate"][work])
        serial = day * 10**9 + np.arange(count)
        runs = {
            "work": work,
            "day": np.full(count, day),
            "serial": serial,
            "run_id": self._run_ids(day, work, hour),
            "start": start,
            "seconds": np.where(cached, 0.2, seconds),
            "tib": np.where(cached, 0, tib),
            "slot_hours": np.where(cached, 0, slot_hours * effort),
            "failed": failed,
            "cached": cached,
            "cancelled": ~failed & (luck > 1 - traits["cancel_rate"][work]),
            "shape": serial + 1 if scenario.distinct_queries else serial % traits["shapes"][work],
            "number": random.integers(10**5, 10**7, count),
        }
        return pa.table(runs).sort_by("start")

    def _starts(self, day: int, random: np.random.Generator) -> tuple[NDArray[np.int64], Numbers]:
        is_due = self._activity[day, self._timed] > 0
        expected = self._by_people * self._activity[day]
        counts = (expected + random.random(len(expected))).astype(int)
        asked = np.repeat(np.arange(len(counts)), counts)
        hours = [self._hours[is_due], random.normal(13, 3.2, len(asked)) % 23]
        return np.concatenate([self._timed[is_due], asked]), np.concatenate(hours)

    def _with_retries(
        self, day: int, work: NDArray[np.int64], hour: Numbers, random: np.random.Generator
    ) -> tuple[NDArray[np.int64], Numbers, NDArray[np.int64], NDArray[np.bool_]]:
        rounds = []
        for attempt in range(_ATTEMPTS):
            failed = random.random(len(work)) < self._failure_rate[day, work]
            rounds.append((work, hour, np.full(len(work), attempt), failed))
            retried = failed & (self._by_people[work] == 0)
            work, hour = work[retried], hour[retried]
        works, hours, attempts, failures = map(np.concatenate, zip(*rounds, strict=True))
        # What is still to be retried has failed for good, and its run skips what depends on it.
        ran = ~np.isin(self._needs[works] * 24 + hours, work * 24 + hour)
        return works[ran], hours[ran], attempts[ran], failures[ran]

    def _run_ids(self, day: int, work: NDArray[np.int64], hour: Numbers) -> pa.Array:
        midnight, seed = self._scenario.midnight(day), self._scenario.seed
        slots, index = np.unique(self._pipeline[work] * 24 + hour.astype(int), return_inverse=True)
        named = ((self._pipelines[slot // 24], midnight + slot % 24 * 3600) for slot in slots)
        ids = [run_id(seed, pipeline, began) if pipeline else None for pipeline, began in named]
        return pa.array(ids, pa.string()).take(index)
