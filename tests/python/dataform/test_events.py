import base64
import json
from pathlib import Path

import functions_framework
import pytest

from support.fake_dataform import REPOSITORY, action

FUNCTION = Path(__file__).parents[3] / "deploy" / "dataform-events" / "main.py"
CLOUD_EVENT = {
    "ce-specversion": "1.0",
    "ce-id": "1",
    "ce-type": "google.cloud.pubsub.topic.v1.messagePublished",
    "ce-source": "//pubsub.googleapis.com/projects/shop-prod/topics/bq-ledger-events",
}
LOG = "projects/shop-prod/logs/dataform.googleapis.com%2Fworkflow_invocation_completion"
RETRY, DONE = "retry", "done"


def message(run_id="a", repository="analytics", **changes):
    labels = {"location": "us-central1", "resource_container": "123456789012"}
    entry = {
        "logName": LOG,
        "resource": {"labels": labels | {"repository_id": repository}},
        "jsonPayload": {"workflowInvocationId": run_id, "terminalState": "CANCELED"},
    }
    return {"message": {"data": base64.b64encode(json.dumps(entry | changes).encode()).decode()}}


@pytest.fixture(params=["on_push", "on_event"])
def deliver(request, workspace, dataform, monkeypatch):
    output = {"type": "duckdb", "path": "ledger.duckdb"}
    workspace.write("profiles.yml", {"bq_ledger": {"target": "t", "outputs": {"t": output}}})
    monkeypatch.chdir(workspace.folder)
    # The framework sets this for the whole process.
    monkeypatch.setenv("FUNCTION_SIGNATURE_TYPE", "http")
    client = functions_framework.create_app(request.param, str(FUNCTION)).test_client()
    headers = CLOUD_EVENT if request.param == "on_event" else {}

    def post(body):
        status = client.post("/", json=body, headers=headers).status_code
        return {200: DONE, 204: DONE, 500: RETRY, 503: RETRY}[status]

    return post


def test_an_event_lands_its_invocation_once(workspace, dataform, deliver):
    dataform.add_invocation("a", [action("orders")])
    dataform.add_invocation("other", [action("orders")])
    assert [deliver(message()), deliver(message())] == [DONE, DONE]
    assert [row["run_id"] for row in workspace.stored("raw_node_runs")] == ["a"]


def test_a_repository_may_be_set_by_project_number(workspace, dataform, deliver):
    numbered = REPOSITORY.replace("shop-prod", "123456789012")
    workspace.configure(dataform=[numbered], dataform_endpoint=dataform.endpoint)
    deliver(message())
    [request] = dataform.requests["GetWorkflowInvocation"]
    assert request.name == f"{numbered}/workflowInvocations/a"


def test_a_passing_fault_asks_for_a_retry(workspace, dataform, impatient, deliver):
    dataform.add_invocation("a", [], "RUNNING")
    assert deliver(message()) == RETRY
    dataform.add_invocation("a", [action("orders")])
    dataform.fail("QueryWorkflowInvocationActions", "UNAVAILABLE", times=1000)
    assert deliver(message()) == RETRY
    dataform.recover()
    assert deliver(message()) == DONE
    assert len(workspace.stored("raw_node_runs")) == 1


def test_what_can_never_succeed_is_logged_and_dropped(workspace, dataform, deliver, caplog):
    hopeless = [
        {},
        [1],
        {"message": {"data": "not base64 é"}},
        {"message": {"data": base64.b64encode(b"\xff").decode()}},
        message(jsonPayload=None),
        message(logName="projects/shop-prod/logs/other"),
        message("a/b"),
        message(repository="not-in-the-settings"),
        message("expired"),
    ]
    assert [deliver(body) for body in hopeless] == [DONE] * len(hopeless)
    assert caplog.text.count("Dropped a message") == len(hopeless)
    assert len(dataform.requests["GetWorkflowInvocation"]) == 1
    assert not (workspace.folder / "ledger.duckdb").exists()


def test_without_a_profile_nothing_is_acknowledged(workspace, dataform, deliver):
    dataform.add_invocation("a", [])
    (workspace.folder / "profiles.yml").unlink()
    assert deliver(message()) == RETRY
