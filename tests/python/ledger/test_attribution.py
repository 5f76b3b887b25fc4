import pytest

from support.rows import (
    NOON,
    dbt_comment,
    dbt_job,
    job,
    later,
    manifest,
    node,
    result,
    run_results,
)
from support.workspace import Workspace

LONG = "model.shop." + "x" * 60
UUID = "0a1b2c3d-1111-4222-8333-444455556666"
ODD_TEAM = 'o\'brien \\ {{ 1 }} /*<days x y 1 1>*/ true;\n"r&d"'
TEAMS = [
    {"name": "by_node", "nodes": ["MODEL.shop.ruled*"]},
    {"name": "by_label", "labels": {"cost_center": "f*n", "env": "prod"}},
    {"name": "by_user", "users": ["*@sales.example.com"]},
    {"name": "second_by_user", "users": ["*@sales.example.com"]},
    {"name": "by_dataset", "datasets": ["shop.fin*"]},
    {"name": "Capitalised"},
    {"name": "by_project", "projects": ["ads"]},
    {"name": ODD_TEAM, "users": ["a+b(c)[d]%_'@example.com"]},
]
NODES = [
    node("model.shop.orders", meta={"team": "declared"}, description="Production's words."),
    node("model.shop.ruled", meta={"team": "declared"}),
    node("test.shop.unique_orders.1", parents=["model.shop.orders"]),
    node(LONG + "_a"),
    node(LONG + "_b"),
]
SALES = {"user_email": "rep@Sales.example.com"}
LABELS = {"cost_center": "fin", "env": "prod"}

ATTRIBUTIONS = [
    (
        job("claimed", query=dbt_comment("model.shop.ruled") + " select 1"),
        ("dbt", "model.shop.orders", "run-1", "job_id"),
    ),
    (
        job("label", labels={"dbt_invocation_id": "r", "node_id": "model_shop_orders"}),
        ("dbt", "model.shop.orders", "r", "dbt_label"),
    ),
    (
        job("fusion", labels={"dbt_invocation_id": "_r_", "node_id": "_model_shop_orders_"}),
        ("dbt", "model.shop.orders", "r", "dbt_label"),
    ),
    (
        job("collision", labels={"app": "dbt", "node_id": LONG.replace(".", "_")[:63]}),
        ("dbt", LONG.replace(".", "_")[:63], None, "dbt_label"),
    ),
    (
        job("no_text", query=None, labels={"dbt_invocation_id": "r"}, writes="shop.marts.orders"),
        ("dbt", "model.shop.orders", "r", "destination_table"),
    ),
    (
        job("staging_table", writes="shop.marts.orders__dbt_tmp"),
        ("dbt", "model.shop.orders", None, "destination_table"),
    ),
    (
        job("developer", writes="shop.dbt_dev.orders"),
        ("dbt", "model.shop.orders", None, "destination_table"),
    ),
    (job("bquxjob_1", writes="shop.marts.orders"), ("console", None, None, "job_prefix")),
    (
        job("after_header", query=f"-- {{header}}\n/* a */ {dbt_comment('model.shop.é')} select 1"),
        ("dbt", "model.shop.é", None, "dbt_comment"),
    ),
    (
        job("other_json", query=f'/* {{"app": "x"}} */ select 1 {dbt_comment("model.shop.a")}\n'),
        ("dbt", "model.shop.a", None, "dbt_comment"),
    ),
    (
        job("task", labels={"airflow-dag": "daily", "airflow-task": "load"}),
        ("airflow", "airflow:daily.load", None, "tool_label"),
    ),
    (job("look", labels={"looker-context-user_id": "7"}), ("looker", None, None, "tool_label")),
    (
        job("card", query="-- Metabase:: userID: 1 dashboardID: 12\nselect 1"),
        ("metabase", "metabase:12", None, "tool_comment"),
    ),
    (
        job("notebook", query='select 1\n-- Hex query metadata: {"project_id": "p1"}'),
        ("hex", "hex:p1", None, "tool_comment"),
    ),
    (
        job("plan", query="/* SQLMESH_PLAN: abc */ select 1"),
        ("sqlmesh", None, "abc", "tool_comment"),
    ),
    (
        job("scheduled_query_1", writes="shop.exports.daily$20260115"),
        ("scheduled_query", "scheduled_query:shop.exports.daily", None, "job_prefix"),
    ),
    (
        job(f"dataform-nightly-{UUID}", statement_type="SCRIPT"),
        ("dataform", "shop.df.sessions", "nightly/2026-01-15", "job_prefix"),
    ),
    (
        job("cli_temp", parent_job_id=f"dataform-nightly-{UUID}", writes="shop._script1.t"),
        ("dataform", "shop.df.sessions", "nightly/2026-01-15", "job_prefix"),
    ),
    (
        job("cli_merge", parent_job_id=f"dataform-nightly-{UUID}", writes="shop.df.sessions"),
        ("dataform", "shop.df.sessions", "nightly/2026-01-15", "job_prefix"),
    ),
    (job("nothing"), ("other", None, None, "none")),
]

# Each job carries the evidence that should win, and the kinds below it.
TEAM_CASES = [
    (dbt_job("t1", "model.shop.ruled", "r", labels=LABELS | {"team": "own"}), "by_node"),
    (dbt_job("t2", "model.shop.orders", "r", labels=LABELS | {"team": "own"}), "by_label"),
    (dbt_job("t3", "model.shop.orders", "r", labels={"env": "prod", "team": "own"}), "own"),
    (dbt_job("t4", "model.shop.orders", "r", **SALES), "declared"),
    (dbt_job("t5", "test.shop.unique_orders.1", "r"), "declared"),
    (job("t6", writes="shop.finance.t", **SALES), "by_user"),
    (job("t7", writes="shop.finance.t", project_id="ads"), "by_dataset"),
    (job("cased", labels={"team": "capitalised"}), "Capitalised"),
    (job("t8", project_id="ads"), "by_project"),
    (job("t9", user_email="a+b(c)[d]%_'@example.com"), ODD_TEAM),
    (job("t10", user_email="aab(c)[d]%_'@example.com"), "unattributed"),
    (job("t11", statement_type="SCRIPT", labels={"team": "parents"}), "parents"),
    (job("t12", parent_job_id="t11", labels={"team": "childs"}), "parents"),
]

# Scripts that end otherwise than their last statement, and a shape that a person also runs.
OTHER_JOBS = [
    dbt_job("raises", "model.shop.raises", "scripts", statement_type="SCRIPT", error="Too few"),
    job(
        "succeeds", later(NOON, seconds=1), parent_job_id="raises", end_time=later(NOON, seconds=9)
    ),
    dbt_job("catches", "model.shop.catches", "scripts", statement_type="SCRIPT"),
    job("fails", parent_job_id="catches", error="Not found"),
    dbt_job("by_model", "model.shop.orders", "r", shape="shared"),
    job("by_hand", shape="shared"),
]


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("attribution"))
    workspace.configure(teams=TEAMS)
    results = [
        result("model.shop.orders", job_id="claimed"),
        result("model.shop.ruled", "error", message="Bad int64 value: secret"),
        result("model.shop.unlisted", "skipped"),
    ]
    development = [node("model.shop.orders", "shop.dbt_dev.orders", meta={"team": "trial"})]
    staging = [node("model.shop.orders", "shop.next.orders", meta={"team": "trial"})]
    unlisted_target = [node("model.shop.ads", "shop.dbt_prod.ads")]
    for name, content in {
        "jobs.ndjson": [row for row, _ in ATTRIBUTIONS + TEAM_CASES] + OTHER_JOBS,
        "prod/manifest.json": manifest(NODES),
        "prod/run_results.json": run_results("run-1", results),
        "dev/manifest.json": manifest(development, "dev-1", later(NOON, days=1)),
        "staging/manifest.json": manifest(staging, "run-2", later(NOON, days=2)),
        "staging/run_results.json": run_results("run-2", results[2:], target="staging"),
        "live/manifest.json": manifest(unlisted_target, "run-3", later(NOON, days=-1)),
        "live/run_results.json": run_results("run-3", results[2:], target="default"),
        "mine/manifest.json": manifest([node("model.shop.ads")], "run-4", later(NOON, days=3)),
        "mine/run_results.json": run_results("run-4", results[2:], target="dev"),
    }.items():
        workspace.run("ingest", workspace.write(name, content))
    workspace.build()
    return workspace


@pytest.fixture(scope="module")
def jobs(ledger):
    return {row["job_id"]: row for row in ledger.table("jobs")}


@pytest.mark.parametrize(
    ("given", "expected"), ATTRIBUTIONS, ids=[j["job_id"] for j, _ in ATTRIBUTIONS]
)
def test_the_strongest_evidence_names_the_node(jobs, given, expected):
    row = jobs[given["job_id"]]
    assert (row["tool"], row["node_id"], row["run_id"], row["attributed_by"]) == expected


@pytest.mark.parametrize(("given", "team"), TEAM_CASES, ids=[j["job_id"] for j, _ in TEAM_CASES])
def test_the_first_kind_of_evidence_names_the_team(jobs, given, team):
    assert jobs[given["job_id"]]["team"] == team


def test_a_development_manifest_never_replaces_productions(ledger):
    [orders] = [row for row in ledger.table("nodes") if row["node_id"] == "model.shop.orders"]
    assert (orders["table_name"], orders["description"]) == (
        "shop.marts.orders",
        "Production's words.",
    )
    assert orders["test_cost_usd"] == 6.25
    [ads] = [row for row in ledger.table("nodes") if row["node_id"] == "model.shop.ads"]
    assert ads["table_name"] == "shop.dbt_prod.ads"


def test_a_node_seen_only_in_jobs_ends_as_its_script_does(ledger):
    tasks = [task for task in ledger.table("node_runs") if task["run_id"] == "scripts"]
    assert {task["node_id"]: (task["outcome"], task["error_message"]) for task in tasks} == {
        "model.shop.raises": ("failed", "Too few"),
        "model.shop.catches": ("succeeded", None),
    }


def test_a_shape_is_not_a_nodes_when_others_run_it_too(ledger):
    [shared] = [row for row in ledger.table("query_patterns") if row["query_shape"] == "shared"]
    assert (shared["node_id"], shared["user_email"]) == (None, "etl@example.com")


def test_a_dbt_run_fails_with_its_nodes_and_keeps_those_without_a_job(ledger):
    [run] = [run for run in ledger.table("runs") if run["run_id"] == "run-1"]
    assert (run["status"], run["node_count"], run["cost_usd"]) == ("FAILED", 3, 6.25)
    tasks = [task for task in ledger.table("node_runs") if task["run_id"] == "run-1"]
    assert sorted(
        (t["task_index"], t["outcome"], t["team"], t["error_message"]) for t in tasks
    ) == [
        (1, "succeeded", "declared", None),
        (2, "failed", "by_node", "Bad int64 value: ?"),
        (3, "skipped", "unattributed", None),
    ]
    assert "model.shop.unlisted" in [row["node_id"] for row in ledger.table("nodes")]
