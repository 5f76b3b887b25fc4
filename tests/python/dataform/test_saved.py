import json
from datetime import datetime

import pytest
from google.cloud import dataform_v1

from support.fake_dataform import NUMBERED, REPOSITORY, action, compiled
from support.workspace import CASES

MERGED = json.loads((CASES / "dataform_actions.json").read_text())
ACTIONS = MERGED["workflowInvocationActions"]
INVOCATION = {key: value for key, value in MERGED.items() if key != "workflowInvocationActions"}


def as_json(kind, fields, **options):
    return kind.to_dict(kind(fields), **options)


def task_log(workspace):
    return sorted(
        (row["node_id"].removeprefix("shop-prod.reporting."), row["status"], row["job_id"])
        for row in workspace.stored("raw_node_runs")
    )


def snake_case():
    invocation = dataform_v1.WorkflowInvocation.from_json(json.dumps(INVOCATION))
    kind = dataform_v1.WorkflowInvocationAction
    actions = [kind.to_dict(kind.from_json(json.dumps(each))) for each in ACTIONS]
    return type(invocation).to_dict(invocation) | {"workflow_invocation_actions": actions}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MERGED),
        json.dumps([MERGED], indent=1),
        json.dumps({"workflowInvocations": [MERGED]}),
        json.dumps(snake_case()),
    ],
    ids=["merged", "array", "page", "snake case with numbered states"],
)
def test_an_invocation_with_its_actions(workspace, text):
    workspace.run("ingest", workspace.write("run.json", text))
    [run] = workspace.stored("raw_runs")
    assert run["run_id"] == "1768500000-22222222-2222-4222-8222-222222222222"
    assert (run["status"], run["action_count"], run["project_name"]) == ("FAILED", 4, REPOSITORY)
    assert run["end_time"] == datetime.fromisoformat("2026-01-15 18:01:00.123456")
    assert task_log(workspace) == [
        ("Sessions", "SUCCEEDED", "0b5e7c1a-no-labels"),
        ("daily_sales", "SUCCEEDED", "dataform-gcp-labelled"),
        ("funnel", "FAILED", None),
        ("funnel_summary", "SKIPPED", None),
    ]


def test_a_state_newer_than_the_client_keeps_its_name(workspace):
    reply = INVOCATION | {"workflowInvocationActions": [ACTIONS[3] | {"state": "PAUSED"}]}
    workspace.run("ingest", workspace.write("run.json", reply))
    assert task_log(workspace) == [("funnel_summary", "PAUSED", None)]


def test_compiled_actions(workspace):
    result = {"name": f"{NUMBERED}/compilationResults/c1", "createTime": "2026-01-15T17:00:00Z"}
    actions = [as_json(dataform_v1.CompilationResultAction, compiled("orders", "dev"))]
    workspace.run(
        "ingest", workspace.write("c.json", result | {"compilationResultActions": actions})
    )
    [node] = workspace.stored("raw_nodes")
    assert (node["node_id"], node["environment"]) == ("shop-prod.reporting.orders", "dev")
    assert node["described_at"] == datetime.fromisoformat("2026-01-15 17:00")


@pytest.mark.parametrize(
    "saved", [{}, {"workflowInvocationActions": ACTIONS, "nextPageToken": "4"}]
)
def test_the_api_completes_a_run_saved_without_all_its_actions(workspace, dataform, saved):
    dataform.add_invocation(INVOCATION["name"].rpartition("/")[2], [action("orders")])
    workspace.run("ingest", workspace.write("run.json", INVOCATION | saved))
    workspace.run("ingest")
    assert ("orders", "SUCCEEDED", "job-orders") in task_log(workspace)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"workflowInvocationActions": ACTIONS}, "jq -s add invocation.json actions.json"),
        ({"name": f"{NUMBERED}/compilationResults/c1"}, "jq -s add compilation.json"),
        (MERGED | {"invocationTiming": {"startTime": "yesterday"}}, "startTime"),
        (MERGED | {"workflowInvocationActions": [7]}, "must be a list of objects"),
        (MERGED | {"workflowInvocationActions": [{}]}, "action 1 has no `target`"),
        ({"workflowInvocations": [MERGED, {"state": "FAILED"}]}, "which run"),
    ],
)
def test_a_bad_reply_names_the_cause_and_lands_nothing(workspace, reply, cause):
    result = workspace.run("ingest", workspace.write("bad.json", reply), expect=2)
    assert "bad.json" in result.stderr
    assert cause in result.stderr
    assert workspace.stored("raw_runs") == []
