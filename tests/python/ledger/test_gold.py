"""Gold is fit for BI, whatever has or has not been landed."""

import json
from contextlib import chdir

import pytest

from runner.build import run_dbt
from runner.ledger import Ledger
from runner.profiles import find_target
from runner.project import gold_tables
from runner.settings import load_settings
from support.rows import job
from support.workspace import Workspace


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("empty"))
    workspace.build()
    return workspace


def test_a_build_before_any_ingest_gives_empty_tables(empty):
    assert empty.gold() == {name: [] for name in gold_tables()}


def test_every_gold_model_is_contracted_described_owned_and_keyed(empty):
    with chdir(empty.folder):
        ledger = Ledger(load_settings(None), find_target(None, None, None, None))
        assert run_dbt(ledger, ["docs", "generate"]).success
    nodes = json.loads((empty.folder / ".bq-ledger/target/manifest.json").read_text())["nodes"]
    keyed = {
        node["attached_node"]
        for node in nodes.values()
        if node.get("test_metadata", {}).get("name") == "ledger_key"
    }
    gold = [node for node in nodes.values() if node["schema"] == "main_ledger"]
    assert gold
    for model in gold:
        assert model["contract"]["enforced"] and model["unique_id"] in keyed, model["name"]
        assert model["description"].startswith("One row per"), model["name"]
        assert all(column["description"] for column in model["columns"].values()), model["name"]
        assert {"owner", "refresh"} <= model["config"]["meta"].keys(), model["name"]


def test_a_value_new_to_googles_lists_warns_a_user_and_fails_our_builds(workspace):
    workspace.run("ingest", workspace.write("jobs.ndjson", [job("new", job_type="TELEPORT")]))
    selection = ("--select", "+ledger_jobs")
    assert "WARN=1 ERROR=0" in workspace.run("build", *selection).stderr
    workspace.run("build", "--warn-error", *selection, expect=1)


def test_the_sum_tests_notice_a_wrong_total(workspace):
    workspace.run("ingest", workspace.write("jobs.ndjson", [job("one")]))
    selection = ("--select", "+tag:ledger_hourly")
    workspace.build(*selection)
    workspace.sql("update main_ledger.ledger_daily_cost set cost_usd = 6.26 returning team")
    failed = workspace.run("build", *selection, expect=1)
    assert "Failure in test ledger_daily_cost_sums_to_jobs" in failed.stderr
