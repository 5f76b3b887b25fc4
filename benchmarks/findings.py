"""How many planted incidents and causes are found, and how many false alarms are raised.

The data is synthetic. The rules were tuned on seeds 1 to 3, which are not used here.
"""

import json
import math
import shutil
from collections.abc import Iterator
from contextlib import chdir
from datetime import UTC, date, datetime, timedelta
from itertools import product
from pathlib import Path

import duckdb
from click.testing import CliRunner

from benchmarks.measure import Figure, runner
from runner.cli import main
from runner.demo.generate import generate
from runner.demo.incidents import Planted
from runner.demo.scenario import Scenario

TRENDS_AND_ANOMALIES = {"pruning_lost", "getting_dearer", "getting_slower", "unusual_day"}
# The seed, the days and the jobs a day.
PLANTED = [
    (101, 60, 700),
    (102, 45, 1_500),
    (103, 90, 600),
    (104, 30, 1_000),
    (105, 60, 2_000),
    (106, 60, 4_000),
]
STEADY = [(201, 60, 600), (202, 30, 1_200), (203, 90, 900), (204, 60, 3_000)]
CAUSES = [
    (300 + number, cause, jobs_a_day)
    for number, (jobs_a_day, cause) in enumerate(
        product([800, 3_000], ["new_work", "stopped_work", "more_runs", "dearer_runs"])
    )
]

Found = list[tuple[str, str, date | None]]


def _ledger(
    folder: Path, seed: int, days: int, jobs_a_day: int, incidents: bool
) -> tuple[list[Planted], Found]:
    # Each ends on another day of the week, and some span a change of the clocks.
    as_of = datetime(2026, 1, 1, 18, tzinfo=UTC) + timedelta(days=seed * 23 % 365)
    scenario = Scenario(days * jobs_a_day, days=days, seed=seed, as_of=as_of, incidents=incidents)
    generated = generate(folder, scenario)
    runner(folder, "ingest", *generated.inputs)
    runner(folder, "build", "--select", "+ledger_findings", "--indirect-selection", "buildable")
    with duckdb.connect(folder / "ledger.duckdb", read_only=True) as engine:
        query = "select kind, subject, since_date from main_ledger.ledger_findings"
        found = engine.execute(query).fetchall()
    shutil.rmtree(folder)
    return generated.incidents, found


def run(scale: float, folder: Path) -> Iterator[Figure]:
    planted_count, missed, misdated, unplanted = 0, [], 0, 0
    for case in PLANTED[: math.ceil(len(PLANTED) * scale)]:
        planted, found = _ledger(folder / "planted", *case, incidents=True)
        subjects = {(kind, subject) for kind, subject, _ in found}
        first_days = {(one.kind, one.subject): one.first_day for one in planted}
        planted_count += len(planted)
        missed += [f"{kind} in seed {case[0]}" for kind, _ in first_days.keys() - subjects]
        misdated += sum(
            first_days.get((kind, name), day) != day for kind, name, day in found if day
        )
        unplanted += sum(kind in TRENDS_AND_ANOMALIES for kind, _ in subjects - first_days.keys())

    recall = 100 * (1 - len(missed) / planted_count)
    name = f"Of {planted_count} planted incidents, found with the right subject"
    yield Figure(
        f"{name} (missed: {', '.join(sorted(missed)) or 'none'})", recall, "%", at_least=95
    )
    yield Figure("Findings on those subjects that give another day", misdated, "findings")
    yield Figure("Trends and anomalies there that were not planted as such", unplanted, "findings")

    steady = STEADY[: math.ceil(len(STEADY) * scale)]
    alarms = sum(
        kind in TRENDS_AND_ANOMALIES
        for case in steady
        for kind, _, _ in _ledger(folder / "steady", *case, incidents=False)[1]
    )
    name = f"Trends and anomalies in {len(steady)} steady workloads"
    yield Figure(name, alarms, "findings", at_most=0)

    cases = CAUSES[: math.ceil(len(CAUSES) * scale)]
    first = sum(_is_named_first(folder / "why", *case) for case in cases)
    name = f"Of {len(cases)} planted causes, named first by `why`"
    yield Figure(name, first, "causes", at_least=len(cases))


def _is_named_first(folder: Path, seed: int, cause: str, jobs_a_day: int) -> bool:
    scenario = Scenario(16 * jobs_a_day, days=16, seed=seed, incidents=False, cause=cause)
    generated = generate(folder, scenario)
    runner(folder, "ingest", *generated.inputs)
    runner(folder, "build", "--select", "+ledger_cost_drivers +ledger_coverage")
    with chdir(folder):
        answer = CliRunner().invoke(main, ["why", "--format", "json", "--db", "ledger.duckdb"])
    shutil.rmtree(folder)
    found = json.loads(answer.stdout)["causes"][0]
    return (found["kind"], found["subject"]) == (generated.cause.kind, generated.cause.subject)
