"""One ledger on each warehouse, from the same inputs, through the real dbt-bigquery adapter."""

import json

import pytest
import yaml

from support import mart, waste
from support.bigquery import BigQueryServer
from support.bill import first_bill, later_bill, written
from support.cases import assert_expected_jobs
from support.masking_cases import MESSAGES, QUERIES
from support.rows import dbt_job, job, manifest, node, result, run_results, running, task
from support.workspace import CASES, Workspace, comparable

AS_OF = "2026-01-17T20:00:00Z"
YESTERDAY = "2026-01-16T20:00:00Z"
JOB_SIZED = {
    "raw_jobs",
    "job_history",
    "raw_node_runs",
    "raw_reservation_minutes",
    "raw_storage_usage",
    "raw_table_sizes",
    "raw_billing_export",
    "ledger_storage",
    "ledger_jobs",
    "ledger_node_runs",
    "ledger_dbt_job_log",
}


def first_inputs(workspace):
    """Add the inputs of any new model here."""
    nodes = [
        node("model.shop.sales", "shop.marts.sales", meta={"team": "sales"}),
        node("test.shop.unique_sales_id.1", parents=["model.shop.sales"]),
    ]
    results = [
        result("model.shop.sales", job_id="claimed"),
        result("model.shop.broken", "error", message="Bad int64 value: 'x'\n{{ y }}"),
    ]
    rows = [
        job("claimed", reads=["shop.marts.sales"]),
        job("labelled", labels={"app": "dbt", "node_id": "model_shop_sales"}),
        running(job("late", at=YESTERDAY)),
        *(job(f"query{n}", query=text) for n, text in enumerate(QUERIES)),
        *(job(f"message{n}", error=text) for n, text in enumerate(MESSAGES)),
        *waste.unread(
            "merge", days=range(8, 16), tib=waste.step(13, 1, 4), slot_hours=6, job_id=str
        ),
    ]
    return [
        *written(workspace, first_bill()),
        CASES / "jobs.ndjson",
        CASES / "dataform_actions.json",
        workspace.write("more.ndjson", rows),
        workspace.write(
            "tasks.ndjson", [task(1, "load", "shop:US.query0"), task(2, "sum", "claimed")]
        ),
        workspace.write("manifest.json", manifest(nodes)),
        workspace.write("run_results.json", run_results("run-1", results)),
        *mart.inputs(workspace),
    ]


def later_inputs(workspace):
    rows = [job("late", at=YESTERDAY), dbt_job("new", "model.shop.sales", "run-2", at=YESTERDAY)]
    return [workspace.write("later.ndjson", rows), *written(workspace, later_bill())]


def built(workspace, inputs):
    workspace.run("ingest", *inputs(workspace))
    workspace.build()


@pytest.fixture(scope="module")
def server():
    with BigQueryServer() as server:
        yield server


@pytest.fixture(scope="module")
def ledgers(tmp_path_factory, server):
    """Both after a first and an incremental build."""
    local, remote = (Workspace(tmp_path_factory.mktemp(name)) for name in ("local", "remote"))
    server.write_profile(remote)
    for workspace in (local, remote):
        teams = yaml.safe_load((CASES / "ledger.yml").read_text())
        workspace.configure(**teams, as_of=AS_OF, jobs=[])
        built(workspace, first_inputs)
        server.statements.clear()
        built(workspace, later_inputs)
    remote.incremental_statements = list(server.statements)
    return local, remote


def test_googles_analyzer_accepts_every_statement(ledgers, server):
    assert server.rejected == []


def test_the_hard_cases_are_right_in_googlesql(ledgers):
    jobs = ledgers[1].table("jobs")
    assert_expected_jobs([row for row in jobs if row["project_id"] not in ("shop", "mart")])


def test_both_warehouses_give_the_same_gold(ledgers):
    local, remote = (workspace.gold() for workspace in ledgers)
    for name, rows in local.items():
        assert remote[name] == rows, name
    assert "private@example.com" not in json.dumps(remote)
    assert {"pruning_lost", "cheaper_in_reservation"} <= {row["kind"] for row in remote["findings"]}


def test_both_warehouses_give_the_same_answers_from_the_catalog(ledgers):
    def answers(workspace):
        new = workspace.write("new.json", mart.manifest(orders=mart.orders_without("amount")))
        commands = [
            (["find", "order"], 0),
            (["check", "standards"], 1),
            (["check", "contracts", "--against", "mart/manifest.json", new], 1),
        ]
        return [
            comparable(json.loads(workspace.run(*command, "--format", "json", expect=code).stdout))
            for command, code in commands
        ]

    local, remote = map(answers, ledgers)
    assert all(local) and remote == local


def test_every_read_of_a_job_sized_table_has_a_literal_bound(ledgers):
    reads = [
        (read, script)
        for script in ledgers[1].incremental_statements
        for read in script.reads
        if read.table.rpartition(".")[2] in JOB_SIZED
    ]
    assert len(reads) > 20
    assert [(read.table, script) for read, script in reads if not read.is_bounded] == []


def test_job_sized_tables_are_partitioned_and_clustered(ledgers, server):
    for name in ("analytics_ledger_raw.job_history", "analytics_ledger.ledger_jobs"):
        table = server.table(f"test-proj.{name}")
        assert table.partition_column and table.cluster_by
        assert "partition_expiration_days" not in table.options
