"""A JavaScript logger's tasks are listed and priced, and each job still counts once."""

from support.exports import as_csv
from support.rows import NOON, job, later, task
from support.workspace import CASES

ACTION_RUN = "1768500000-22222222-2222-4222-8222-222222222222"


def at(minutes):
    return later(NOON, minutes=minutes)


def started(row):
    blanks = dict.fromkeys(["job_id", "start_time", "end_time", "duration_seconds", "row_count"])
    return row | blanks | {"action": "START", "created_timestamp": row["start_time"]}


def test_tasks_are_listed_in_order_and_each_job_counts_once(workspace):
    jobs = [
        job("script", statement_type="SCRIPT"),
        *(job(f"s{n}", at=at(n), parent_job_id="script") for n in (0, 2, 5, 6, 8)),
        job("alone", at=at(10)),
        job("alone", at=at(10), project_id="other"),
        job("dataform-gcp-labelled", at=at(-120)),
    ]
    stage = task(1, "stage", "script", at(1))
    merge = task(2, "merge", "shop:US.script", at(5), row_count=7)
    tasks = [
        started(stage),
        stage,
        started(merge),
        merge | {"start_time": None},
        task(3, "audit", "s8", at(8), action="ERROR"),
        task(4, "copy", "shop:US.alone", at(10)),
        task(5, "copy", None, at(12)),
        started(task(6, "cut off", None, at(14))),
        task(1, "wrapped", "dataform-gcp-labelled", at(-120), run_id="in an action"),
    ]
    files = {"jobs": jobs, "tasks": tasks, "the same tasks": as_csv(tasks)}
    paths = [workspace.write(name, content) for name, content in files.items()]
    workspace.run("ingest", *paths, CASES / "dataform_actions.json")
    workspace.build("--select", "+ledger_node_runs")

    rows = sorted(workspace.table("node_runs"), key=lambda row: row["task_index"])
    columns = ["node_id", "outcome", "start_time", "duration_seconds", "row_count", "job_id"]
    logged = [row for row in rows if row["run_id"] == "logged"]
    assert [(*map(row.get, columns), row["cost_usd"], row["task_cost_usd"]) for row in logged] == [
        ("task:stage", "succeeded", at(1), 60, 10, "script", 12.5, 12.5),
        ("task:merge", "succeeded", at(5), 60, 7, "script", 12.5, 12.5),
        ("task:audit", "failed", at(8), 60, 10, "s8", 6.25, 6.25),
        ("task:copy", "succeeded", at(10), 120, 20, "alone", 6.25, 6.25),
        ("task:cut off", "running", at(14), None, None, None, 0, 0),
    ]
    assert logged[0]["description"] == "Step stage"
    assert {
        row["node_id"]: (row["cost_usd"], row["task_cost_usd"])
        for row in rows
        if row["job_id"] == "dataform-gcp-labelled"
    } == {"shop-prod.reporting.daily_sales": (6.25, None), "task:wrapped": (0, 6.25)}

    runs = {row["run_id"]: row for row in workspace.table("runs")}
    costs = {run_id: row["cost_usd"] for run_id, row in runs.items()}
    assert costs == {"logged": 37.5, ACTION_RUN: 6.25, "in an action": 0}
    columns = ["status", "node_count", "start_time", "end_time"]
    assert list(map(runs["logged"].get, columns)) == ["FAILED", 5, at(1), at(13)]
    assert sum(row["cost_usd"] for row in workspace.table("jobs")) == 50
    assert "private" not in str(workspace.stored("raw_node_runs"))
