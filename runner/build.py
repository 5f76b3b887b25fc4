"""Run `dbt build` on the bundled project."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import yaml

from runner.catalog.shapes import parse_during_build
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.profiles import Target
from runner.project import PROJECT_DIR, default_settings
from runner.settings import STORED_SETTINGS
from runner.warehouses.duckdb import ENGINE_SETTINGS

WORK_DIR = Path(".bq-ledger")
_PARSED_VARS = ("ledger_dataset", "ledger_build_target")


def build_ledger(ledger: Ledger, dbt_options: Sequence[str] = (), dbt_vars: str = "{}") -> None:
    # Storing prices and teams, where vars would do, lets dbt reuse its parse when they change.
    # Staying open keeps a DuckDB file's lock, so that a rival is refused at once.
    with ledger.writing() as warehouse:
        warehouse.flush()
        outcome = run_dbt(ledger, ["build", *dbt_options], dbt_vars)
    if outcome.exception:
        raise BadInput(f"dbt could not run: {outcome.exception}")
    if not outcome.success:
        raise Failure("the build failed: see dbt's messages above")


def run_dbt(ledger: Ledger, arguments: Sequence[str], dbt_vars: str = "{}") -> Any:
    os.environ.setdefault("DO_NOT_TRACK", "1")
    from dbt.cli.main import dbtRunner

    work_dir = WORK_DIR.resolve()
    try:
        work_dir.mkdir(exist_ok=True)
        (work_dir / ".gitignore").write_text("*\n")
    except OSError as error:
        raise Failure(f"could not write dbt's files to {work_dir}: {error.strerror}") from error
    target = ledger.target
    variables = _read_vars(dbt_vars)
    settings = {
        f"ledger_{key}": value
        for key, value in ledger.settings.given().items()
        if key not in STORED_SETTINGS and f"ledger_{key}" not in variables
    }
    # A changed var makes dbt parse again, so only what parsing needs is passed as one.
    variables |= {name: settings.pop(name) for name in _PARSED_VARS if name in settings}
    environment = {
        "BQ_LEDGER_SETTINGS": json.dumps(settings),
        "BQ_LEDGER_DATABASE": str(target.output.get("path")),
    }
    # The user's own options come last, so that they win.
    defaults = {
        "--project-dir": PROJECT_DIR,
        "--profiles-dir": target.profiles_dir or _write_profile(target, work_dir),
        "--profile": target.profile,
        "--target": target.name,
        "--target-path": work_dir / "target",
        "--log-path": work_dir / "logs",
        "--vars": json.dumps(variables, default=str),
        "--log-level-file": "info",
    }
    options = [str(part) for pair in defaults.items() for part in pair]
    split = 2 if arguments[0] == "docs" else 1
    with redirect_stdout(sys.stderr), _with_environment(environment), releasing_duckdb():
        dbt = dbtRunner(callbacks=[parse_during_build(ledger)])
        return dbt.invoke([*arguments[:split], *options, *arguments[split:]])


def _read_vars(text: str) -> dict[str, Any]:
    try:
        variables = dict(yaml.safe_load(text))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise BadInput("--vars must be a YAML mapping, as in '{key: value}'") from error
    known = [f"ledger_{key}" for key in default_settings()]
    if unknown := [name for name in variables if name not in known]:
        raise BadInput(f"--vars: unknown var `{unknown[0]}` (known: {', '.join(known)})")
    return variables


def _write_profile(target: Target, folder: Path) -> Path:
    output = target.output | {
        # Passed through the environment because dbt would render Jinja in a path.
        "path": "{{ env_var('BQ_LEDGER_DATABASE') }}",
        "threads": 2,
        "settings": ENGINE_SETTINGS,
    }
    profile = {target.profile: {"target": target.name, "outputs": {target.name: output}}}
    (folder / "profiles.yml").write_text(json.dumps(profile))
    return folder


@contextmanager
def _with_environment(variables: dict[str, str]) -> Iterator[None]:
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]


@contextmanager
def releasing_duckdb() -> Iterator[None]:
    """dbt-duckdb holds its file open for the life of the process, which would lock others out."""
    try:
        yield
    finally:
        if connections := sys.modules.get("dbt.adapters.duckdb.connections"):
            manager = connections.DuckDBConnectionManager
            if manager._ENV:
                manager._ENV.close()
            manager.close_all_connections()
