"""One host on DuckDB: its first runs, a build of the ledger, then an ingest of its artifacts."""

import csv
import json
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from runner.project import PROJECT_DIR
from support.rows import TIB, dbt_job, job
from support.workspace import comparable

HOSTS_OWN = ("--select", "package:shop")
RUN_TABLES = ("--select", "+ledger_node_runs", "+ledger_stg_job_log", "+ledger_nodes")
LEDGER = ("build", *RUN_TABLES, "--exclude-resource-type", "test")
AWKWARD = "it's\n\"odd\" \\ {{ 1 / 0 }} {% raw %} /* ; -- \U0001f4e6 '''"


def land(host, *jobs):
    host.run("ingest", host.write("jobs.ndjson", list(jobs)))


@pytest.fixture(scope="module")
def story(installed, tmp_path_factory):
    host = installed.copy(tmp_path_factory.mktemp("story"))
    now = datetime.now(UTC).isoformat()
    script = {"at": now, "statement_type": "SCRIPT", "total_bytes_billed": 3 * TIB}
    child = {"at": now, "parent_job_id": "script"}
    host.configure(prices=[{"usd_per_tib": 5}])

    first = host.dbt("seed")
    log_after_the_hook_alone = host.table("dbt_job_log")

    def land_early_jobs(run_id):
        early = [dbt_job("script", "model.shop.orders", run_id, **script), job("early", **child)]
        land(host, *early, dbt_job("unhooked", "model.shop.orders", "another", at=now))
        land(host, *early)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_ERROR", AWKWARD)
        failed = host.dbt("build", *HOSTS_OWN, succeeds=False, at_start=land_early_jobs)
    results = host.write(
        "saved/run_results.json", (host.folder / "target/run_results.json").read_bytes()
    )
    early_log = host.table("dbt_job_log")

    land(host, job("late", total_bytes_billed=2 * TIB, **child))
    host.dbt(*LEDGER)
    host.write("saved/manifest.json", (host.folder / "target/manifest.json").read_bytes())
    hooked = host.gold("runs", "node_runs", "nodes", "dbt_job_log")
    snapshot = {name: host.stored(name) for name in ("raw_nodes", "raw_columns")}

    unchanged = host.dbt("run", "--select", "+ledger_int_node_catalog")

    host.run("ingest", results.parent)
    host.sql(
        "insert into main_ledger.ledger_dbt_job_log from main_ledger.ledger_dbt_job_log returning 1"
    )
    last = host.dbt(
        *LEDGER, at_start=lambda id_: land(host, dbt_job("last", "model.shop.orders", id_, at=now))
    )
    return SimpleNamespace(**locals())


def of_run(rows, run):
    return [row for row in rows if row["run_id"] == run.id]


def test_the_log_exists_after_the_hook_alone(story):
    assert story.log_after_the_hook_alone == []


def test_runs_and_their_nodes_fill_with_no_runner(story):
    runs = {row["run_id"]: row for row in story.hooked["runs"] if row["project_name"] == "shop"}
    assert {
        key: (row["command"], row["status"], row["environment"]) for key, row in runs.items()
    } == {
        story.first.id: ("seed", "SUCCEEDED", "prod"),
        story.failed.id: ("build", "FAILED", "prod"),
    }
    logged = {row["node_id"]: row for row in of_run(story.hooked["node_runs"], story.failed)}
    assert {key: row["status"] for key, row in logged.items()} == story.failed.statuses
    assert logged["model.shop.after_broken"]["outcome"] == "skipped"
    assert logged["seed.shop.raw_orders"]["row_count"] == 2
    assert (logged["model.shop.orders"]["team"], logged["model.shop.orders"]["cost_usd"]) == (
        "finance",
        15,
    )


def test_an_awkward_message_is_stored_as_dbt_wrote_it(story):
    results = json.loads(story.results.read_text())["results"]
    [written] = [result["message"] for result in results if result["status"] == "error"]
    copies = [row for row in story.host.stored("raw_node_runs") if row["status"] == "error"]
    assert AWKWARD.splitlines()[1] in written
    assert [row["message"] for row in copies] == [written, written]


def test_ingesting_the_same_runs_results_adds_only_its_hooks(story):
    after = of_run(story.host.table("node_runs"), story.failed)
    nodes = [row for row in after if not row["node_id"].startswith("operation.")]
    before = of_run(story.hooked["node_runs"], story.failed)
    unnumbered = {"task_index": None}
    assert comparable([row | unnumbered for row in nodes]) == comparable(
        [row | unnumbered for row in before]
    )
    [run] = of_run(story.host.table("runs"), story.failed)
    assert (run["status"], run["environment"], run["cost_usd"]) == ("FAILED", "prod", 15)


@pytest.mark.parametrize("table", ["raw_nodes", "raw_columns"])
def test_the_graph_lands_once_and_as_its_manifest_does(story, table):
    def content(rows):
        of_the_load = dict.fromkeys(
            ["load_id", "loaded_at", "data_date", "described_at", "environment"]
        )
        return comparable([row | of_the_load for row in rows])

    rows = story.host.stored(table)
    from_graph = [row for row in rows if row["load_id"].startswith("graph-")]
    from_manifest = [row for row in rows if not row["load_id"].startswith("graph-")]
    assert len(from_graph) == len(story.snapshot[table]) > 50
    assert content(from_graph) == content(from_manifest)


def test_the_hosts_metadata_reaches_ledger_nodes(story):
    nodes = {row["node_id"]: row for row in story.hooked["nodes"]}
    orders, grouped = nodes["model.shop.orders"], nodes["model.shop.ledger_jobs"]
    assert (orders["table_name"], orders["tags"]) == ("ledger.shop_marts.t_orders", "daily,money")
    assert orders["description"].endswith("C:\\new /* as of */ 2026 \U0001f4e6\nSecond line.")
    assert (grouped["team"], grouped["owner"]) == ("accounting", "accounting@example.com")


def test_a_logged_run_does_not_rebuild_the_catalog(story):
    [versions_read] = story.unchanged.sent("ledger_int_node_catalog")
    assert versions_read.count("raw_nodes") and "create or replace" not in versions_read


def billed(log):
    return sorted((row["job_id"], row["total_bytes_billed"] // TIB) for row in log)


def test_the_next_build_adds_late_jobs_and_a_script_counts_once(story):
    assert billed(story.early_log) == [("early", 1), ("script", 0)]
    assert billed(story.hooked["dbt_job_log"]) == [("early", 1), ("late", 2), ("script", 0)]
    assert {row["node_id"] for row in story.hooked["dbt_job_log"]} == {"model.shop.orders"}


def test_jobs_that_two_builds_both_added_are_single_after_the_next(story):
    assert billed(story.host.table("dbt_job_log")) == [
        ("early", 1),
        ("last", 1),
        ("late", 2),
        ("script", 0),
    ]


def test_the_printed_cost_assumes_a_rate_only_until_the_ledger_has_them(story):
    assert story.failed.said("this run has cost 6.25 USD so far, in 2 jobs")
    assert story.failed.said("Assumed the US list price of 6.25 USD per TiB")
    assert story.last.said("this run has cost 5.00 USD so far, in 1 job")
    assert not story.last.said("Assumed")


def test_the_assumed_rates_are_the_latest_us_list_prices():
    macro = (PROJECT_DIR / "macros/hook/cost.sql").read_text()
    assumed = json.loads(re.search(r'return\((\{"on_demand.*?\})\)', macro)[1])
    with (PROJECT_DIR / "seeds/ledger_list_prices.csv").open() as seed:
        rows = sorted(csv.DictReader(seed), key=lambda row: row["valid_from"])
    listed = {row["charge"]: float(row["rate_usd"]) for row in rows if row["location"] == "us"}
    assert assumed.items() <= listed.items()


@pytest.mark.parametrize("command", [("compile",), ("docs", "generate", "--empty-catalog")])
def test_the_hook_is_silent_where_nothing_is_built(story, command):
    run = story.host.dbt(*command, *HOSTS_OWN, "bq_ledger-on-run-end-0")
    assert not run.sent() and not run.said("bq_ledger:")


def test_twenty_thousand_results_stay_within_bigquerys_query_size(story, tmp_path):
    host = story.host.copy(tmp_path)
    run = host.dbt("run-operation", "log_many_results", "--args", "{count: 20000}")
    assert max(len(sql.encode()) for sql in run.sent("")) < 1_000_000
    [row] = host.sql(
        "select count(*) as total, count(distinct node_id) as nodes "
        f"from main_ledger_raw.raw_node_runs where run_id = '{run.id}'"
    )
    assert row == {"total": 20000, "nodes": 20000}


def test_a_message_too_long_for_any_query_is_cut_before_what_it_quotes(story, tmp_path):
    host = story.host.copy(tmp_path)
    arguments = {"count": 1, "message": "Could not cast 'secret " + "x" * 1_100_000 + "'"}
    run = host.dbt("run-operation", "log_many_results", "--args", json.dumps(arguments))
    assert [row["message"] for row in of_run(host.stored("raw_node_runs"), run)] == [
        "Could not cast ..."
    ]


def test_a_ledger_in_a_newer_format_is_one_warning(story, tmp_path):
    host = story.host.copy(tmp_path)
    host.sql(
        "insert into main_ledger_raw.settings values ('format', '99', '2999-01-01') returning 1"
    )
    run = host.dbt("seed", *HOSTS_OWN)
    [warning] = run.said("WARNING")
    assert "format 99" in warning
    assert not of_run(host.stored("raw_runs"), run)
