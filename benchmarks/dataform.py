"""Ingest from a fake Dataform API in a process of its own, against a plain loop over the client."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import ROOT, Figure, python, runner, seconds_of
from runner.ledger import Ledger
from runner.profiles import find_target
from runner.settings import load_settings

REPOSITORY = "projects/shop-prod/locations/us-central1/repositories/analytics"


def run(scale: float, folder: Path) -> Iterator[Figure]:
    yield from _back_fill(max(1, round(500 * scale)), folder / "dataform-back-fill")
    yield _throughput(max(1, round(200 * scale)), folder / "dataform-throughput")


def _back_fill(invocations: int, folder: Path) -> Iterator[Figure]:
    """Whole commands, with their start-up."""
    with _server(folder, invocations, actions=200, latency=0.05) as action_queries:
        serial = python(folder, "-m", "benchmarks.dataform")
        first = runner(folder, "ingest")
        before = action_queries()
        runner(folder, "ingest")
        repeated = action_queries() - before
    name = f"Dataform back-fill of {invocations:,} invocations of 200 actions at 50 ms a call"
    yield Figure(name, first.seconds, "s")
    yield Figure("Its speed against a serial loop", serial.seconds / first.seconds, "x", at_least=5)
    yield Figure("Its peak memory", first.peak_gb * 1024, "MB", at_most=500)
    yield Figure("Action queries by a second ingest", repeated, "calls", at_most=0)


def _throughput(invocations: int, folder: Path) -> Figure:
    """In this process, after the imports. Only the ingest also writes its rows."""
    from runner.sources.dataform.live import ingest_dataform

    with _server(folder, invocations, actions=1000, latency=0):
        ledger = _ledger(folder)
        loop = seconds_of(lambda: _plain_loop(ledger))
        with ledger.writing() as warehouse:
            ingest = seconds_of(lambda: ingest_dataform(ledger, warehouse, [REPOSITORY]))
    name = f"Landing {invocations * 1000:,} Dataform actions, speed against a loop over the pager"
    return Figure(name, loop / ingest, "x", at_least=4)


def _ledger(folder: Path) -> Ledger:
    target = find_target(None, None, None, folder / "ledger.duckdb")
    return Ledger(load_settings(folder / "ledger.yml"), target)


def _plain_loop(ledger: Ledger) -> list[dict[str, object]]:
    from google.cloud.dataform_v1 import DataformClient

    from runner.google_clients import open_client

    with open_client(DataformClient, ledger.settings.dataform_endpoint, ledger) as client:
        return [
            {
                "run": invocation.name,
                "project": action.target.database,
                "dataset": action.target.schema,
                "name": action.target.name,
                "status": action.state.name,
                "start_time": action.invocation_timing.start_time.ToDatetime(),
                "end_time": action.invocation_timing.end_time.ToDatetime(),
                "message": action.failure_reason,
                "job_id": action.bigquery_action.job_id,
            }
            for invocation in client.list_workflow_invocations(parent=REPOSITORY)
            for action in client.query_workflow_invocation_actions({"name": invocation.name})
        ]


@contextmanager
def _server(
    folder: Path, invocations: int, actions: int, latency: float
) -> Iterator[Callable[[], int]]:
    """Point the folder's settings at a new fake. Yields a way to count its action queries."""
    sizes = map(str, (invocations, actions, latency))
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.dataform_server", *sizes],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        settings = {"dataform": [REPOSITORY], "dataform_endpoint": next(server.stdout).strip()}
        folder.mkdir(parents=True)
        (folder / "ledger.yml").write_text(json.dumps(settings))

        def action_queries() -> int:
            print(file=server.stdin, flush=True)
            return int(next(server.stdout))

        yield action_queries


if __name__ == "__main__":
    _plain_loop(_ledger(Path()))
