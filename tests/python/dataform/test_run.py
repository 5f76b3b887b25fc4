import json

import pytest

from runner.dataform import invoke, task_log
from runner.errors import Failure
from runner.sources.dataform.api import Api
from support.fake_dataform import REPOSITORY, action, compiled, target

CREATE = "CreateWorkflowInvocation"


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(invoke, "POLL_SECONDS", 0.001)


@pytest.fixture
def run(workspace, dataform, monkeypatch):
    """Run with a ledger that cannot be built, which saves the seconds that dbt takes."""

    def fail(*_):
        raise Failure("the build failed")

    monkeypatch.setattr(task_log, "build_ledger", fail)
    return lambda *options, expect=0: workspace.run("dataform", "run", *options, expect=expect)


def press_ctrl_c_after(monkeypatch, method):
    send = Api._send

    def interrupted(self, called, *others):
        reply = send(self, called, *others)
        if called == method:
            raise KeyboardInterrupt
        return reply

    monkeypatch.setattr(Api, "_send", interrupted)


def test_a_failed_run_ends_with_its_task_log_and_cost(workspace, dataform):
    job = {
        "project_id": "shop-prod",
        "location": "us",
        "job_id": "job-orders",
        "creation_time": "2026-01-15T18:00:00Z",
        "end_time": "2026-01-15T18:01:00Z",
        "state": "DONE",
        "job_type": "QUERY",
        "total_bytes_billed": 2 * 2**40,
    }
    stale = job | {"job_id": "job-stale", "state": "RUNNING", "end_time": None}
    workspace.run("ingest", workspace.write("jobs.ndjson", [job, stale]))
    broken = action("funnel", "FAILED") | {"bigquery_action": {}, "failure_reason": "No such table"}
    dataform.steps = [("FAILED", [action("orders"), action("late"), action("stale"), broken])]
    result = workspace.run("dataform", "run", "--format", "json", expect=1)
    rows = {row["node_id"].rpartition(".")[2]: row for row in json.loads(result.stdout)}
    assert {name: row["cost_usd"] for name, row in rows.items()} == {
        "orders": 12.5,
        "late": None,
        "stale": None,
        "funnel": 0,
    }
    assert rows["funnel"]["error_message"] == "No such table"
    assert "at least 12.50 USD. The jobs of 2 of 3 actions are not visible" in result.stderr
    assert "ended as FAILED" in result.stderr


def test_a_good_run_is_followed_landed_and_exits_0_whatever_the_build_does(
    workspace, dataform, run
):
    running = ("RUNNING", [action("orders", "RUNNING"), action("sales", "PENDING")])
    dataform.steps = [running, running, ("SUCCEEDED", [action("orders"), action("sales")])]
    stderr = run().stderr
    assert [line.split() for line in stderr.splitlines() if line.startswith("  ")] == [
        ["running", "shop-prod.reporting.orders"],
        ["succeeded", "shop-prod.reporting.orders"],
        ["succeeded", "shop-prod.reporting.sales"],
    ]
    assert "the task log is not available" in stderr
    assert [row["status"] for row in workspace.stored("raw_runs")] == ["SUCCEEDED"]


def test_a_compile_error_names_its_file_and_starts_nothing(dataform, run):
    dataform.compilation_errors = [{"path": "definitions/a.sqlx", "message": "No ref [b]"}]
    assert "definitions/a.sqlx: No ref [b]" in run(expect=1).stderr
    assert not dataform.invocations


def test_a_run_cancelled_elsewhere_fails(dataform, run):
    dataform.steps = [("CANCELING", []), ("CANCELLED", [action("orders", "CANCELLED")])]
    assert "ended as CANCELLED" in run(expect=1).stderr


def test_a_selection_names_the_compiled_targets(dataform, run):
    dataform.graph = [compiled("orders", "ci"), compiled("sales", "ci", relation={"tags": ["day"]})]
    run("--tag", "day", "--action", "reporting.orders", "--include-dependents", "--full-refresh")
    config = dataform.requests[CREATE][0].workflow_invocation.invocation_config
    assert config == type(config)(
        included_tags=["day"],
        included_targets=[target("orders", "ci")],
        transitive_dependents_included=True,
        fully_refresh_incremental_tables_enabled=True,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tag", "dayly"], "no action has the tag `dayly`"),
        (["--action", "order"], "did you mean `orders`?"),
        (["--action", "orders"], "give one in full"),
    ],
)
def test_a_selection_that_is_not_clear_starts_nothing(dataform, run, options, cause):
    dataform.graph = [compiled("orders", "eu"), compiled("orders", "us")]
    assert cause in run(*options, expect=2).stderr
    assert not dataform.invocations


def test_quota_errors_are_waited_out(dataform, run):
    for method in ("CreateCompilationResult", CREATE, "GetWorkflowInvocation"):
        dataform.fail(method, "RESOURCE_EXHAUSTED", times=2)
    run()
    assert len(dataform.invocations) == 1


def test_a_quota_that_stays_used_up_starts_nothing(dataform, impatient, run):
    dataform.fail(CREATE, "RESOURCE_EXHAUSTED", times=1000)
    assert "quota" in run(expect=1).stderr
    assert not dataform.invocations


@pytest.mark.parametrize("code", ["UNAVAILABLE", "DEADLINE_EXCEEDED", "INTERNAL"])
def test_a_lost_answer_never_starts_a_second_run(dataform, run, code):
    dataform.add_invocation("someone-elses", [])
    dataform.fail(CREATE, code, after_effect=True)
    assert "Run started-2 succeeded" in run().stderr
    assert len(dataform.requests[CREATE]) == 1


def test_a_lost_request_is_not_repeated(dataform, run):
    dataform.fail(CREATE, "UNAVAILABLE")
    assert "No run was found" in run(expect=1).stderr
    assert len(dataform.requests[CREATE]) == 1


def test_losing_sight_of_a_run_says_that_it_is_not_stopped(dataform, run):
    dataform.fail("GetWorkflowInvocation", "PERMISSION_DENIED")
    assert f"ingest {REPOSITORY}/workflowInvocations/started-1" in run(expect=1).stderr


@pytest.mark.parametrize(
    ("moment", "options", "said", "states"),
    [
        ("create_compilation_result", [], "No run was started", []),
        ("create_workflow_invocation", [], "may have started", ["RUNNING"]),
        ("get_workflow_invocation", [], "goes on in Dataform", ["RUNNING"]),
        ("get_workflow_invocation", ["--cancel-on-interrupt"], "being cancelled", ["CANCELING"]),
    ],
)
def test_ctrl_c_says_whether_the_run_goes_on(
    dataform, run, monkeypatch, moment, options, said, states
):
    dataform.steps = []
    press_ctrl_c_after(monkeypatch, moment)
    assert said in run(*options, expect=130).stderr
    assert [invocation["state"] for invocation in dataform.invocations.values()] == states
