import json
import shutil

import pytest

from support.cases import CASE_FILES, assert_expected_jobs
from support.workspace import CASES, Workspace

DATAFORM_RUN = "1768500000-22222222-2222-4222-8222-222222222222"


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("cases"))
    shutil.copy(CASES / "ledger.yml", workspace.folder)
    workspace.run("ingest", *CASE_FILES)
    workspace.build()
    return workspace


def test_every_job_has_its_expected_row(ledger):
    assert_expected_jobs(ledger.table("jobs"))


def test_the_dataform_run_has_its_cost_and_its_jobless_actions(ledger):
    [run] = [run for run in ledger.table("runs") if run["run_id"] == DATAFORM_RUN]
    assert (run["status"], run["cost_usd"]) == ("FAILED", 12.5)
    tasks = {
        task["node_id"].split(".")[-1]: (task["status"], task["cost_usd"], task["error_message"])
        for task in ledger.table("node_runs")
        if task["run_id"] == DATAFORM_RUN
    }
    assert tasks == {
        "daily_sales": ("SUCCEEDED", 6.25, None),
        "Sessions": ("SUCCEEDED", 6.25, None),
        "funnel": ("FAILED", 0, "Not found: Table shop-prod:raw.clicks"),
        "funnel_summary": ("SKIPPED", 0, None),
    }
    assert "shop-prod.reporting.funnel_summary" in [row["node_id"] for row in ledger.table("nodes")]


def test_a_run_seen_only_in_jobs_has_its_rows(ledger):
    [run] = [run for run in ledger.table("runs") if run["tool"] == "dbt"]
    assert (run["status"], run["environment"], run["cost_usd"]) == ("UNKNOWN", "prod", 43.75)
    [task] = [row for row in ledger.table("node_runs") if row["node_id"] == "model.shop.orders"]
    assert (task["cost_usd"], task["row_count"], task["job_id"]) == (18.75, 150, "dbt_script")


def test_a_job_is_split_over_the_tables_it_read(ledger):
    reads = {row["table_name"]: row["cost_usd"] for row in ledger.table("table_reads")}
    assert reads["shop-prod.raw.orders"] == reads["shop-prod.raw.customers"] == 3.125


def test_coverage_counts_what_is_unknown_and_shows_the_days_not_read(ledger):
    days = {
        row["billing_date"]: row
        for row in ledger.table("coverage")
        if (row["project_id"], row["location"]) == ("shop-prod", "us")
    }
    assert days["2026-01-15"]["unpriced_job_count"] == 1
    assert days["2026-01-15"]["stale_job_count"] == 1
    assert (days["2026-01-15"]["is_read"], days["2025-12-01"]["is_read"]) == (True, False)


def test_no_query_literal_leaves_the_raw_jobs(ledger):
    tables = ledger.sql("select schema_name || '.' || table_name as name from duckdb_tables()")
    leaks = [
        table["name"]
        for table in tables
        if "private@example.com" in json.dumps(ledger.sql(f"from {table['name']}"), default=str)
    ]
    assert leaks == ["main_ledger_raw.raw_jobs"]


def test_show_filters_and_says_what_it_left_out(ledger):
    shown = ledger.run("show", "jobs", "--where", "team=finance", "--limit", "1")
    assert "finance" in shown.stdout and "unattributed" not in shown.stdout
    assert "The first 1 rows" in shown.stderr
    assert "no column `cost`" in ledger.run("show", "jobs", "--columns", "cost", expect=2).stderr
    assert "choose from" in ledger.run("show", "bills", expect=2).stderr
