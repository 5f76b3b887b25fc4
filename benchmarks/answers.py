"""How long a user waits for `why`, `show`, `report`, `--help` and the demo."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, python, runner
from runner.demo.generate import generate
from runner.demo.scenario import Scenario


def _best_seconds(folder: Path, *arguments: object) -> float:
    """The best of three, as these are short."""
    return min(python(folder, *arguments).seconds for _ in range(3))


def run(scale: float, folder: Path) -> Iterator[Figure]:
    scenario = Scenario(
        jobs=int(1_000_000 * scale), nodes=max(30, int(5_000 * scale)), cause="dearer_runs"
    )
    company = folder / "company"
    generated = generate(company, scenario)
    runner(company, "ingest", *generated.inputs)
    runner(company, "build", "--exclude-resource-type", "test")

    def seconds(command: str) -> float:
        return _best_seconds(company, "-m", "runner", *command.split())

    size = f"{generated.job_count:,} jobs and {scenario.node_count:,} nodes"
    start = _best_seconds(company, "-c", "pass")
    month = f"{scenario.date_of(scenario.days - 1):%Y-%m}"
    for command in ["why", f"why --period {month}", "show nodes", "show findings", "show jobs"]:
        yield Figure(
            f"`{command}` beyond Python's start, {size}", seconds(command) - start, "s", at_most=1
        )
    yield Figure("`report`", seconds("report"), "s", at_most=5)
    megabytes = (company / "ledger-report.html").stat().st_size / 1e6
    yield Figure("The report's file", megabytes, "MB", at_most=10)
    yield Figure("`--help`", seconds("--help"), "s", at_most=0.3)

    jobs = max(1_000, int(Scenario().jobs * scale))
    demo = runner(folder, "demo", "--jobs", jobs)
    yield Figure(f"The whole demo, {jobs:,} jobs", demo.seconds, "s", at_most=30)
