"""JOBS read live: in SQL by a build, and by the runner for other regions or a DuckDB ledger."""

import json
from datetime import datetime

import pytest
import yaml

from support.rows import dbt_job, job, later, running, task

NOW = "2026-03-01T20:00:00Z"
HISTORY = ("--select", "+ledger_stg_job_history")
RAW = "test-proj.analytics_ledger_raw"


def scopes(*names):
    return [dict(zip(["project", "location"], name.split(":"), strict=True)) for name in names]


def ago(job_id, project="test-proj", location="us", **time):
    at = later(NOW, **{unit: -count for unit, count in time.items()})
    return job(job_id, at=at, project_id=project, location=location)


def reads_of_jobs(server):
    """Each read since the last call, as the view's name and the earliest time read."""
    found = [
        (read.table, str(min(low for low, _ in read.ranges))[:16])
        for script in server.statements
        for read in script.reads
        if "INFORMATION_SCHEMA.JOBS" in read.table.upper()
    ]
    server.statements.clear()
    return found


def build_at(workspace, moment, *selection):
    workspace.configure(as_of=moment)
    return workspace.build(*selection or HISTORY)


def sightings(server):
    return sorted((row["job_id"], row["state"]) for row in server.rows(f"{RAW}.job_history"))


@pytest.fixture
def local(workspace, bigquery):
    """A DuckDB ledger whose profile also has a BigQuery target to read with."""
    outputs = {"local": {"type": "duckdb", "path": "ledger.duckdb"}, "read": bigquery.output()}
    profile = {"bq_ledger": {"target": "local", "outputs": outputs}}
    workspace.write("profiles.yml", yaml.safe_dump(profile))
    return workspace


def test_a_build_backfills_and_follows_its_own_project_with_one_read_a_run(workspace, bigquery):
    bigquery.write_profile(workspace)
    slow = ago("slow", hours=5) | {"end_time": later(NOW, minutes=30)}
    bigquery.add_jobs([ago("recent", minutes=10), ago("old", days=45), running(slow)])
    build_at(workspace, NOW)
    assert sightings(bigquery) == [("recent", "DONE"), ("slow", "RUNNING")]
    assert [since for _, since in reads_of_jobs(bigquery)] == ["2026-01-30 08:00"]

    bigquery.add_jobs([slow, ago("shown_late", minutes=20)])
    build_at(workspace, later(NOW, hours=1), "--select", "+ledger_stg_tidy")
    assert sightings(bigquery) == [
        ("old", "DONE"),
        ("recent", "DONE"),
        ("shown_late", "DONE"),
        ("slow", "DONE"),
        ("slow", "RUNNING"),
    ]
    assert [since for _, since in reads_of_jobs(bigquery)] == ["2025-12-31 08:00"]
    assert bigquery.rows(f"{RAW}.raw_jobs") == []


def test_a_refused_project_warns_once_and_is_a_gap_until_it_is_granted(workspace, bigquery):
    bigquery.write_profile(workspace)
    workspace.configure(as_of=NOW, jobs=scopes("test-proj:US", "locked:us", "far:eu"))
    bigquery.add_jobs([ago("open", days=1), ago("hidden", "locked", days=2)])
    bigquery.add_jobs([ago("abroad", "far", "eu", days=1)])
    bigquery.deny("locked.region-us")
    selection = ("--select", "+ledger_coverage", "--exclude-resource-type", "test")
    [warning] = [
        line for line in workspace.build(*selection).stderr.splitlines() if "WARNING" in line
    ]
    assert "locked" in warning and "roles/bigquery.resourceViewer" in warning
    today = {
        r["project_id"]: r for r in workspace.table("coverage") if r["billing_date"] == NOW[:10]
    }
    assert {project: row["is_read"] for project, row in today.items()} == {
        "test-proj": True,
        "locked": False,
        "far": False,
    }
    assert "Access Denied" in today["locked"]["unread_sources"]
    assert "bq-ledger ingest" in today["far"]["unread_sources"]

    bigquery.allow("locked.region-us")
    workspace.run("ingest")
    workspace.build(*HISTORY)
    assert [job_id for job_id, _ in sightings(bigquery)] == ["abroad", "hidden", "open"]


@pytest.mark.parametrize(
    "view", ["JOBS_BY_PROJECT", "JOBS_BY_USER", "JOBS_BY_FOLDER", "JOBS_BY_ORGANIZATION"]
)
def test_each_view_gives_the_row_that_an_export_of_it_gives(local, bigquery, view):
    row = dbt_job(
        "j",
        "model.shop.orders",
        "run",
        at=later(NOW, hours=-1),
        project_id="test-proj",
        user_email=bigquery.user,
        labels={"team": "a"},
        reads=["p.d.a", "p.d.b"],
        writes="p.d.c",
        error="It failed",
        shape="hash",
        dml_statistics={"inserted_row_count": 1, "updated_row_count": 2, "deleted_row_count": 3},
        job_stages=[
            {"name": "S00: Input", "records_written": 9},
            {"name": "S01: Output", "records_written": 4},
        ],
    )
    bigquery.add_jobs([row])
    local.configure(as_of=NOW, jobs=scopes("test-proj:us"), jobs_view=view)
    local.run("ingest")
    local.run("ingest", local.write("jobs.ndjson", [row | {"location": "us"}]))
    live, exported = local.sql(
        "select * exclude (load_id, loaded_at, data_date) "
        "from main_ledger_raw.raw_jobs order by loaded_at"
    )
    if view in ("JOBS_BY_FOLDER", "JOBS_BY_ORGANIZATION"):
        lacking = ["query", "inserted_row_count", "updated_row_count", "deleted_row_count"]
        exported |= dict.fromkeys(lacking)
    assert live == exported


def test_progress_is_kept_per_project_and_the_runners_jobs_are_its_own(local, bigquery):
    settings = {"as_of": NOW, "backfill_days": 365}
    bigquery.add_jobs([ago("first", "idle", days=100), ago("second", "added", "eu", days=170)])
    bigquery.lists_own_jobs, bigquery.clock = True, datetime.fromisoformat(later(NOW, minutes=1))
    local.configure(**settings, jobs=scopes("idle:us"))
    local.run("ingest")
    reads_of_jobs(bigquery)

    local.configure(**settings | {"as_of": later(NOW, hours=2)}, jobs=scopes("idle:us", "added:eu"))
    local.run("ingest")
    assert all(s.labels and s.maximum_bytes_billed for s in bigquery.statements)
    assert [since for _, since in reads_of_jobs(bigquery)] == [
        "2026-03-01 19:00",
        "2025-09-02 07:00",
    ]
    local.build("--select", "+ledger_jobs")
    assert sorted((row["project_id"], row["tool"]) for row in local.table("jobs")) == [
        ("added", "other"),
        ("idle", "bq_ledger"),
        ("idle", "other"),
    ]


def test_an_unreachable_source_is_exit_1_and_the_others_still_land(local, bigquery):
    local.configure(as_of=NOW, jobs=scopes("locked:us", "open:us"))
    bigquery.add_jobs([ago("hidden", "locked", days=1), ago("seen", "open", days=1)])
    bigquery.deny("locked.region-us")
    assert "roles/bigquery.resourceViewer" in local.run("ingest", expect=1).stderr
    assert [row["job_id"] for row in local.stored("raw_jobs")] == ["seen"]

    checks = json.loads(local.run("doctor", "--format", "json", expect=1).stdout)
    [failed] = [check for check in checks if check["status"] == "failed"]
    assert failed["check"] == "JOBS_BY_PROJECT of locked in us"
    assert "bigquery.jobs.listAll" in failed["fix"]

    bigquery.allow("locked.region-us")
    local.run("doctor")
    local.run("ingest")
    assert "hidden" in [row["job_id"] for row in local.stored("raw_jobs")]


def test_doctor_on_a_new_bigquery_ledger_changes_nothing_and_names_the_next_step(
    workspace, bigquery
):
    bigquery.write_profile(workspace)
    bigquery.deny("JOBS_BY_USER", "bigquery.jobs.list")
    shown = workspace.run("doctor").stdout
    assert "run `bq-ledger build`" in shown and "the on-run-end log" in shown
    assert "ok      JOBS_BY_PROJECT of test-proj in us" in shown
    assert not bigquery.catalog.datasets


def test_a_task_log_lands_the_same_live_as_exported(local, bigquery):
    rows = [task(n, f"step {n}", "test-proj:US.script", later(NOW, hours=n - 5)) for n in (1, 2)]
    types = dict.fromkeys(["task_index", "duration_seconds", "row_count"], "INT64")
    types |= dict.fromkeys(["start_time", "end_time", "created_timestamp"], "TIMESTAMP")
    columns = ", ".join(f"{name} {types.get(name, 'STRING')}" for name in rows[0])
    bigquery.create_table("test-proj.logs.tasks", columns, rows)
    local.configure(as_of=NOW, task_log="test-proj.logs.tasks")
    local.run("ingest")
    local.run("ingest", local.write("tasks.ndjson", rows))
    landed = local.sql(
        "select * exclude (load_id, loaded_at), count(*) as copies "
        "from main_ledger_raw.raw_node_runs group by all order by task_index"
    )
    assert [(row["node_id"], row["copies"]) for row in landed] == [
        ("task:step 1", 2),
        ("task:step 2", 2),
    ]
