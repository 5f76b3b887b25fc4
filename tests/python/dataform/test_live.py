import random
from datetime import datetime

import pytest

from runner.sources.dataform import api, live
from support.fake_dataform import REPOSITORY, START, action, compiled, target

ACTIONS = "QueryWorkflowInvocationActions"


def column(workspace, table, name):
    return sorted(row[name] for row in workspace.stored(table))


def by_name(workspace, table):
    return {row["node_id"].rpartition(".")[2]: row for row in workspace.stored(table)}


def fetched(dataform):
    return {request.name.rpartition("/")[2] for request in dataform.requests.pop(ACTIONS, [])}


def test_every_page_of_invocations_and_actions_lands_in_one_load(workspace, dataform):
    for run in "abcde":
        dataform.add_invocation(run, [action(name) for name in "xyz"])
    assert "landed 5 invocations with 15 actions" in workspace.run("ingest").stderr
    landed = workspace.stored("raw_node_runs")
    assert sorted(row["run_id"] + row["node_id"][-1] for row in landed) == [
        run + name for run in "abcde" for name in "xyz"
    ]
    assert len({row["load_id"] for row in landed}) == 1


def test_an_empty_repository(workspace, dataform):
    assert "landed 0 invocations" in workspace.run("ingest").stderr


def test_one_invocation_by_name(workspace, dataform):
    dataform.add_invocation("other", [])
    workspace.run("ingest", dataform.add_invocation("wanted", []))
    assert column(workspace, "raw_runs", "run_id") == ["wanted"]


def test_only_bigquery_jobs_are_jobs(workspace, dataform):
    actions = [
        action("notebook", notebook_action={"job_id": "not-bigquery"}),
        action("cleaning", data_preparation_action={"job_id": "prepared"}),
        action("skipped", "SKIPPED"),
    ]
    dataform.add_invocation("a", actions)
    workspace.run("ingest", REPOSITORY)
    rows = by_name(workspace, "raw_node_runs")
    assert {name: row["job_id"] for name, row in rows.items()} == {
        "notebook": None,
        "cleaning": "prepared",
        "skipped": None,
    }
    assert rows["skipped"]["start_time"] is None


def test_nodes_have_canonical_ids_and_their_configuration(workspace, dataform):
    orders = {
        "relation_type": "INCREMENTAL_TABLE",
        "tags": ["daily", "sales"],
        "dependency_targets": [target("events"), target("prepare", "dev")],
        "relation_descriptor": {"description": "Orders.", "bigquery_labels": {"team": "finance"}},
        "partition_expression": "date(at)",
        "cluster_expressions": ["shop", "kind"],
        "incremental_table_config": {"unique_key_parts": ["id"]},
    }
    graph = [
        compiled("events", declaration={"relation_descriptor": {"description": "Raw."}}),
        compiled("prepare", "dev", operations={"queries": ["select 1"]}),
        compiled("orders", "dev", relation=orders),
        compiled("unique", "dev", assertion={"parent_action": target("orders", "dev")}),
    ]
    dataform.add_compilation("c1", graph, "dev", created=START - 3600)
    dataform.add_invocation("a", [action("orders", suffix="dev")], compilation="c1")
    workspace.run("ingest")
    nodes = by_name(workspace, "raw_nodes")
    expected = {
        "node_id": "shop-prod.reporting.orders",
        "table_name": "shop-prod.reporting_dev.orders",
        "depends_on": "shop-prod.reporting.events,shop-prod.reporting.prepare",
        "environment": "dev",
        "project_name": REPOSITORY,
        "described_at": datetime.fromisoformat("2026-01-15 17:00"),
        "materialization": "incremental",
        "description": "Orders.",
        "declared_team": "finance",
        "tags": "daily,sales",
        "partition_by": "date(at)",
        "cluster_by": "shop,kind",
        "unique_key": "id",
        "file_path": "definitions/orders.sqlx",
    }
    assert {key: nodes["orders"][key] for key in expected} == expected
    assert [nodes[name]["kind"] for name in ("events", "prepare", "orders", "unique")] == [
        "source",
        "operation",
        "model",
        "test",
    ]
    assert nodes["unique"]["tested_node_id"] == "shop-prod.reporting.orders"
    assert nodes["prepare"]["table_name"] is None
    [run] = workspace.stored("raw_runs")
    assert (run["environment"], run["tool_version"]) == ("dev", "3.0.62")


def test_an_expired_compilation_gives_the_environment_and_each_table_once(workspace, dataform):
    for run, suffix in [("a", "pr_7"), ("b", "pr_7"), ("c", "")]:
        dataform.add_invocation(run, [action("orders", suffix=suffix)])
        workspace.run("ingest")
    runs = {row["run_id"]: row["environment"] for row in workspace.stored("raw_node_runs")}
    assert runs == {"a": "pr_7", "b": "pr_7", "c": None}
    assert column(workspace, "raw_nodes", "table_name") == [
        "shop-prod.reporting.orders",
        "shop-prod.reporting_pr_7.orders",
    ]


def test_a_second_ingest_fetches_only_what_is_new_or_was_running(workspace, dataform):
    dataform.add_compilation("c1", [compiled("orders", "dev")], "dev")
    dataform.add_invocation("done", [action("orders")], compilation="c1")
    dataform.add_invocation("slow", [action("orders", "RUNNING")], "RUNNING", compilation="c1")
    workspace.run("ingest")
    assert fetched(dataform) == {"done", "slow"}
    dataform.add_invocation("slow", [action("orders")], compilation="c1")
    dataform.add_invocation("new", [], compilation="c1")
    workspace.run("ingest")
    assert fetched(dataform) == {"slow", "new"}
    workspace.run("ingest")
    assert fetched(dataform) == set()
    assert len(dataform.requests["GetCompilationResult"]) == 1
    assert column(workspace, "raw_runs", "environment") == ["dev"] * 4


@pytest.mark.parametrize("ingest_each", [False, True])
def test_nodes_land_only_when_they_change(workspace, dataform, ingest_each):
    for hour, kind in enumerate(["TABLE", "TABLE", "VIEW", "VIEW", "TABLE"]):
        moment = START + 3600 * hour
        graph = [compiled("orders", relation={"relation_type": kind})]
        dataform.add_compilation(f"c{hour}", graph, created=moment)
        dataform.add_invocation(f"r{hour}", [], compilation=f"c{hour}", start=moment)
        if ingest_each or hour == 4:
            workspace.run("ingest")
    nodes = workspace.stored("raw_nodes")
    assert sorted((node["described_at"].hour, node["materialization"]) for node in nodes) == [
        (18, "table"),
        (20, "view"),
        (22, "table"),
    ]


@pytest.mark.parametrize("code", ["RESOURCE_EXHAUSTED", "UNAVAILABLE", "INTERNAL"])
def test_a_passing_fault_is_retried(workspace, dataform, code):
    dataform.add_invocation("a", [action(name) for name in "xyz"])
    dataform.fail("ListWorkflowInvocations", code, times=2)
    dataform.fail(ACTIONS, code, times=2)
    workspace.run("ingest")
    assert len(workspace.stored("raw_node_runs")) == 3


def test_a_call_that_hangs_times_out(workspace, dataform, impatient, monkeypatch):
    monkeypatch.setattr(api, "CALL_SECONDS", 0.05)
    dataform.latency = 0.3
    assert "try again later" in workspace.run("ingest", expect=1).stderr


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("PERMISSION_DENIED", "roles/dataform.viewer"),
        ("UNAUTHENTICATED", "application-default login"),
        ("RESOURCE_EXHAUSTED", "quota"),
        ("INTERNAL", "try again later"),
    ],
)
def test_a_lasting_fault_names_its_fix_and_loses_nothing(workspace, dataform, impatient, code, fix):
    for run in ("first", "stuck", "last"):
        dataform.add_invocation(run, [action("orders")])
    dataform.fail(ACTIONS, code, times=1000, about="stuck")
    assert fix in workspace.run("ingest", expect=1).stderr
    assert column(workspace, "raw_node_runs", "run_id") == ["first", "last"]
    dataform.recover()
    workspace.run("ingest")
    assert column(workspace, "raw_node_runs", "run_id") == ["first", "last", "stuck"]


def test_a_missing_repository_stops_no_other(workspace, dataform):
    dataform.add_invocation("a", [])
    workspace.configure(
        dataform=[REPOSITORY + "z", REPOSITORY], dataform_endpoint=dataform.endpoint
    )
    assert "Check each part of the name" in workspace.run("ingest", expect=1).stderr
    assert column(workspace, "raw_runs", "run_id") == ["a"]


def test_an_incomplete_list_lands_and_fails(workspace, dataform):
    dataform.add_invocation("a", [])
    dataform.unreachable = ["us-central1"]
    assert "could not reach us-central1" in workspace.run("ingest", expect=1).stderr
    assert column(workspace, "raw_runs", "run_id") == ["a"]


@pytest.mark.parametrize("seed", range(3))
def test_any_faults_and_batches_land_everything_exactly_once(
    workspace, dataform, monkeypatch, seed
):
    chance = random.Random(seed)
    monkeypatch.setattr(live, "BATCH_ROWS", chance.randint(15, 60))
    for number in range(5):
        dataform.add_compilation(f"c{number}", [compiled(f"n{number}")], created=START + number)
    for number in range(40):
        actions = [action(name) for name in "xyz"]
        dataform.add_invocation(f"r{number}", actions, compilation=f"c{number % 6}")
    for method in (ACTIONS, "GetCompilationResult", "QueryCompilationResultActions"):
        dataform.fail(method, "PERMISSION_DENIED", chance.randint(1, 2))
    workspace.run("ingest", expect=1)
    workspace.run("ingest")
    assert column(workspace, "raw_node_runs", "run_id") == sorted([f"r{n}" for n in range(40)] * 3)
    assert sorted(by_name(workspace, "raw_nodes")) == ["n0", "n1", "n2", "n3", "n4", "x", "y", "z"]
    assert len(workspace.stored("raw_nodes")) == 8


def test_calls_past_the_allowance_wait_for_the_next_minute(monkeypatch):
    monkeypatch.setattr(api, "CALLS_PER_MINUTE", 2)
    pace = api.Pace()
    assert [pace.reserve(now) for now in (0, 10, 20, 20, 20, 200)] == [0, 0, 40, 50, 100, 0]
