"""`ingest`: land files, or else every live source in the settings."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from runner.console import counted, note
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.sources.paths import Defaults, Outcome, land_paths
from runner.warehouses.base import Warehouse

MAX_REFUSALS_SHOWN = 20
_NOUNS = {
    "raw_jobs": "job",
    "raw_runs": "run",
    "raw_node_runs": "result",
    "raw_nodes": "node",
    "raw_columns": "column",
    "raw_reservation_minutes": "reservation minute",
    "raw_commitments": "commitment row",
    "raw_table_sizes": "table size",
    "raw_billing_models": "billing model",
}


def _bigquery_views(ledger: Ledger, warehouse: Warehouse) -> bool:
    from runner.sources.bigquery_views import ingest_views

    return ingest_views(ledger, warehouse)


def _dataform(ledger: Ledger, warehouse: Warehouse, names: Sequence[str] = ()) -> bool:
    if not (names := names or ledger.settings.dataform):
        return False
    from runner.sources.dataform.live import ingest_dataform

    ingest_dataform(ledger, warehouse, names)
    return True


# Each lands what the settings name for it, and returns whether they name anything. It raises
# Failure for what it could not read, after landing the rest. It imports its client when called.
LIVE_SOURCES: list[Callable[[Ledger, Warehouse], bool]] = [
    _bigquery_views,
    _dataform,
]


def ingest_paths(
    ledger: Ledger,
    paths: Sequence[Path],
    project: str | None = None,
    location: str | None = None,
    environment: str | None = None,
) -> Outcome:
    """Land files and folders in the order given. Raises BadInput once the good ones are in."""
    with ledger.writing() as warehouse, _progress() as progress:
        defaults = Defaults(project, location, environment, ledger.settings.now())
        outcome = land_paths(warehouse, paths, defaults, progress)
    if outcome.files or not outcome.refusals:
        note(_summary(outcome))
    if outcome.refusals:
        lines = outcome.refusals[:MAX_REFUSALS_SHOWN]
        if more := len(outcome.refusals) - len(lines):
            lines.append(f"and {more:,} more files")
        raise BadInput("\n".join([*lines, "Nothing of a refused file was landed."]))
    return outcome


def ingest_dataform_names(ledger: Ledger, names: Sequence[str]) -> None:
    with ledger.writing() as warehouse:
        _dataform(ledger, warehouse, names)


def ingest_live(ledger: Ledger) -> None:
    """Read every configured source. One that fails does not stop the others."""
    failures = []
    configured = False
    with ledger.writing() as warehouse:
        for source in LIVE_SOURCES:
            try:
                configured |= source(ledger, warehouse)
            except Failure as failure:
                failures.append(failure.message)
    if failures:
        raise Failure("\n".join(failures))
    if not configured:
        note(
            "Stored the settings, and found no source to read. Name files or folders, as in "
            "`bq-ledger ingest jobs.parquet target/`, or list `jobs` or `dataform` in ledger.yml."
        )


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    """Say what is being read. A quick load says nothing."""
    began = time.monotonic()
    state = ["the files' headers"]
    finished = threading.Event()

    def tell() -> None:
        pause = 2.0
        while not finished.wait(pause):
            note(f"Reading {state[0]}: {time.monotonic() - began:.0f} s so far")
            pause = min(pause * 2, 30)

    def update(names: str, share_done: float) -> None:
        state[0] = f"{names} ({share_done:.0%} of all is in)" if share_done else names

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield update
    finally:
        finished.set()


def _summary(outcome: Outcome) -> str:
    landed = ", ".join(
        counted(count, _NOUNS.get(table) or f"{table.removeprefix('raw_').replace('_', ' ')} row")
        for table, count in outcome.rows.items()
    )
    return f"Landed {landed or 'nothing'} from {counted(outcome.files, 'file')}."
