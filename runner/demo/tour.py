"""`demo`: generate a company, ingest and build it as any other, and say what it spent."""

import shutil
from contextlib import chdir
from pathlib import Path

from runner.build import build_ledger
from runner.commands.report import DEFAULT_REPORT
from runner.console import console, note
from runner.demo.generate import generate
from runner.demo.scenario import Scenario
from runner.demo.summary import print_summary
from runner.errors import BadInput, Failure
from runner.ingest import ingest_paths
from runner.ledger import Ledger
from runner.profiles import DEFAULT_DATABASE, find_target
from runner.report.write import write_report
from runner.settings import load_settings

_MARKER = ".bq-ledger-demo"
_INPUTS = "synthetic"
_SETTINGS = "ledger.yml"


def run_demo(folder: Path, scenario: Scenario) -> None:
    try:
        _claim(folder)
        note(f"This demo's data is synthetic: an invented company's last {scenario.days} days.")
        with console.status("Generating its jobs, runs and bill"):
            generated = generate(folder / _INPUTS, scenario)
    except OSError as error:
        raise Failure(f"could not write the demo to {folder}: {error}") from error

    settings = load_settings(folder / _INPUTS / _SETTINGS)
    ledger = Ledger(settings, find_target(None, None, None, folder.resolve() / DEFAULT_DATABASE))
    ingest_paths(ledger, generated.inputs)
    # dbt's own files go to the current folder.
    with chdir(folder), console.status("Building and testing the ledger with dbt"):
        build_ledger(ledger, ["--quiet"])
    options = ["--db", str(folder / DEFAULT_DATABASE)]
    if Path(_SETTINGS).exists():  # The next commands would read the user's own.
        options += ["--config", str(folder / _INPUTS / _SETTINGS)]
    with ledger.reading() as warehouse:
        print_summary(warehouse, options)
    write_report(ledger, folder / DEFAULT_REPORT, synthetic=True)


def _claim(folder: Path) -> None:
    """Take a new or empty folder, or remove what an earlier demo wrote to it."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise BadInput(f"{folder} holds files that no demo made: give --folder a new or empty one")
    (folder / _MARKER).write_text("Each `bq-ledger demo` replaces the ledger in this folder.\n")
    (folder / ".gitignore").write_text("*\n")
    if (folder / _INPUTS).exists():
        shutil.rmtree(folder / _INPUTS)
    for name in (DEFAULT_DATABASE, f"{DEFAULT_DATABASE}.wal"):
        (folder / name).unlink(missing_ok=True)
