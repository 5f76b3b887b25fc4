"""What a release stored opens in every later one. Add a file to tests/formats for each format."""

from contextlib import chdir

import duckdb
import pytest

from runner.build import run_dbt
from runner.ledger import Ledger
from runner.profiles import find_target
from runner.project import STORED_FORMAT
from runner.settings import load_settings
from support.cases import assert_expected_jobs
from support.workspace import CASES


@pytest.mark.parametrize("number", range(1, STORED_FORMAT + 1))
def test_a_ledger_stored_in_an_earlier_format_opens_whole(workspace, number):
    """Each holds the hard cases with their teams: the history, and no longer the raw jobs."""
    with duckdb.connect(workspace.folder / "ledger.duckdb") as engine:
        engine.execute((CASES.parent / "formats" / f"{number}.sql").read_text())
    workspace.build()
    assert_expected_jobs(workspace.table("jobs"))


def test_a_newer_format_is_refused_by_the_runner_and_by_dbt(workspace):
    workspace.run("ingest")
    workspace.sql(
        "insert into main_ledger_raw.settings values ('format', '99', '2999-01-01') returning 1"
    )
    for command in (["ingest"], ["build"], ["show", "jobs"]):
        assert "format 99" in workspace.run(*command, expect=1).stderr
    with chdir(workspace.folder):
        ledger = Ledger(load_settings(None), find_target(None, None, None, None))
        outcome = run_dbt(ledger, ["run", "--select", "ledger_stg_setup"])
    assert any("upgrade bq-ledger" in str(result.message) for result in outcome.result)
