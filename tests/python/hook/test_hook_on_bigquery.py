"""The hook through the real BigQuery adapter, in a host that builds one model."""

from datetime import UTC, datetime, timedelta

import pytest

from support.bigquery.errors import already_exists
from support.rows import SLOT_HOUR, TIB, dbt_job, job, running

ONE_MODEL = ("run", "--select", "shop.ledger_jobs")
LOG = "test-proj.analytics_ledger.ledger_dbt_job_log"
RAW = "test-proj.analytics_ledger_raw"


@pytest.fixture(scope="module")
def project(installed, tmp_path_factory):
    return installed.copy(tmp_path_factory.mktemp("on_bigquery"))


@pytest.fixture
def host(project, bigquery):
    project.use_targets(prod=bigquery.output())
    return project


def jobs_of(run_id, user):
    """Worth 6.25 + 2 x 12.50 + 0.60 USD, beside jobs that must not count."""
    now = datetime.now(UTC)
    mine = {"at": now.isoformat(), "project_id": "test-proj", "user_email": user}
    child = mine | {"parent_job_id": "script", "total_bytes_billed": 2 * TIB}
    whole = {"statement_type": "SCRIPT", "total_bytes_billed": 4 * TIB}
    reserved = {"reservation_id": "admin:US.etl", "total_slot_ms": 10 * SLOT_HOUR}
    yesterday = mine | {"at": (now - timedelta(days=1)).isoformat()}
    return [
        dbt_job("plain", "model.shop.orders", run_id, **mine),
        dbt_job("script", "model.shop.events", run_id, **mine, **whole),
        job("child_1", **child),
        job("child_2", dml_statistics={"inserted_row_count": 7}, **child),
        dbt_job("reserved", "model.shop.users", run_id, **mine, **reserved),
        dbt_job("failed", "model.shop.pay", run_id, error="Bad int64 value: 4111-1111", **mine),
        dbt_job("hidden", "model.shop.pay", run_id, total_bytes_billed=None, **mine),
        running(dbt_job("unfinished", "model.shop.pay", run_id, **mine)),
        dbt_job("of_another_run", "model.shop.orders", "another", **mine),
        dbt_job("before_the_run", "model.shop.orders", run_id, **yesterday),
    ]


def test_a_first_run_logs_its_jobs_and_prints_their_cost(host, bigquery):
    run = host.dbt(*ONE_MODEL, at_start=lambda id_: bigquery.add_jobs(jobs_of(id_, bigquery.user)))

    logged = {row["job_id"]: row for row in bigquery.rows(LOG)}
    assert {key: (row["node_id"], row["total_bytes_billed"]) for key, row in logged.items()} == {
        "plain": ("model.shop.orders", TIB),
        "script": ("model.shop.events", 0),
        "child_1": ("model.shop.events", 2 * TIB),
        "child_2": ("model.shop.events", 2 * TIB),
        "reserved": ("model.shop.users", TIB),
        "failed": ("model.shop.pay", TIB),
        "hidden": ("model.shop.pay", None),
    }
    assert {row["invocation_id"] for row in logged.values()} == {run.id}
    assert logged["child_2"]["inserted_row_count"] == 7
    assert logged["failed"]["error_message"] == "Bad int64 value: ?"
    assert [" ".join(line.split()) for line in run.said("USD")] == [
        "bq_ledger: this run has cost 31.85 USD so far, in 7 jobs, "
        "not counting the 1 whose bytes BigQuery hides",
        "25.00 USD model.shop.events",
        "6.25 USD model.shop.orders",
        "0.6000 USD model.shop.users",
        "Assumed the US list price of 6.25 USD per TiB, as analytics_ledger has no rates yet",
        "Assumed the US list price of 0.06 USD per ENTERPRISE slot-hour, "
        "as analytics_ledger has no rates yet",
    ]
    [result] = bigquery.rows(f"{RAW}.raw_node_runs")
    assert (result["node_id"], result["status"]) == ("model.shop.ledger_jobs", "success")
    assert result["job_id"] in [script.job_id for script in bigquery.statements]
    assert bigquery.table(LOG).partition_column == "billing_date"


def test_a_later_run_only_inserts_and_uses_the_ledgers_rates(host, bigquery):
    bigquery.lists_own_jobs, bigquery.bytes_billed = True, TIB
    bigquery.create_dataset("test-proj.analytics_ledger", defaultPartitionExpirationMs="86400000")
    bigquery.create_dataset(RAW)
    host.dbt(*ONE_MODEL)
    first = [statement for script in bigquery.statements for statement in script.inner]
    assert [s for s in first if s.type == "CREATE_SCHEMA" and "_ledger" in s.sql] == []
    bigquery.create_table(
        "test-proj.analytics_ledger_internal.ledger_int_rates",
        "location string, charge string, valid_from date, valid_to date, rate_usd float64",
        [
            {"location": "us", "charge": "on_demand", "rate_usd": 5}
            | {"valid_from": "2020-01-01", "valid_to": "9999-12-31"}
        ],
    )
    bigquery.statements.clear()

    run = host.dbt(*ONE_MODEL)

    assert run.said("5.00 USD  model.shop.ledger_jobs")
    assert not run.said("Assumed")
    assert len(run.sent()) == 2
    sent = [statement for script in bigquery.statements[-2:] for statement in script.inner]
    assert {s.type for s in sent if s.destination and "." in s.destination} == {"INSERT"}
    reads = [read for statement in sent for read in statement.reads if read.partition_column]
    assert [read.table for read in reads if not read.is_bounded] == []
    assert sum("JOBS_BY_USER" in read.table for read in reads) == 1
    job_ids = [row["job_id"] for row in bigquery.rows(LOG)]
    assert len(job_ids) == len(set(job_ids))
    assert "partition_expiration_days" not in bigquery.table(LOG).options


def test_without_the_view_the_results_are_logged_and_the_next_build_adds_the_jobs(host, bigquery):
    bigquery.lists_own_jobs = True
    bigquery.deny("JOBS_BY_USER", "bigquery.jobs.list")

    run = host.dbt(*ONE_MODEL)

    [warning] = run.said("WARNING")
    assert "bigquery.jobs.list (roles/bigquery.user) on test-proj" in warning
    assert bigquery.rows(LOG) == []

    bigquery.lists_own_jobs = False
    host.dbt("build", "-s", "+ledger_stg_job_log", "--exclude-resource-type", "test")
    [result] = [row for row in bigquery.rows(f"{RAW}.raw_node_runs") if row["run_id"] == run.id]
    [logged] = [row for row in bigquery.rows(LOG) if row["node_id"] == "model.shop.ledger_jobs"]
    assert (logged["invocation_id"], logged["job_id"]) == (run.id, result["job_id"])
    declared = {row["node_id"]: row["declared_team"] for row in bigquery.rows(f"{RAW}.raw_nodes")}
    assert declared["model.shop.orders"] == "finance"


def test_no_right_to_create_the_dataset_is_one_warning(host, bigquery):
    bigquery.deny("analytics_ledger_raw", "bigquery.datasets.create")
    [warning] = host.dbt(*ONE_MODEL).said("WARNING")
    assert "roles/bigquery.dataEditor on the datasets analytics_ledger and" in warning


def test_a_ledger_in_a_newer_format_is_left_alone(host, bigquery):
    columns = "setting string, value_json string, loaded_at timestamp"
    bigquery.create_table(f"{RAW}.settings", columns, [{"setting": "format", "value_json": "99"}])
    [warning] = host.dbt(*ONE_MODEL).said("WARNING")
    assert "stored in format 99" in warning
    assert [name for name in bigquery.catalog.tables if "_ledger." in name or RAW in name] == [
        f"{RAW}.settings"
    ]


def test_a_first_run_that_collides_with_another_still_logs(host, bigquery, monkeypatch):
    create_table = bigquery.catalog.create_table

    def lose_the_race(table, options=None):
        create_table(table, options)
        if table.name.endswith("raw_runs"):
            raise already_exists("Table", table.name)

    monkeypatch.setattr(bigquery.catalog, "create_table", lose_the_race)
    run = host.dbt(*ONE_MODEL)
    assert not run.said("WARNING")
    assert [row["run_id"] for row in bigquery.rows(f"{RAW}.raw_runs")] == [run.id]


def test_two_thousand_results_take_two_statements(host, bigquery):
    host.dbt("run-operation", "log_many_results", "--args", "{count: 2000}")
    assert len(bigquery.statements) == 2
    assert len(bigquery.table(f"{RAW}.raw_node_runs").rows) == 2000


def test_with_no_location_in_the_profile_the_ledger_goes_where_the_target_is(project, bigquery):
    bigquery.lists_own_jobs = True
    bigquery.create_dataset("test-proj.analytics", "EU")
    bigquery.create_dataset("test-proj.shop_marts", "EU")
    project.use_targets(prod=bigquery.output(location=None))

    run = project.dbt(*ONE_MODEL, "ledger_stg_setup")

    assert not run.said("WARNING")
    assert {dataset["location"] for dataset in bigquery.catalog.datasets.values()} == {"EU"}
    assert {row["location"] for row in bigquery.rows(LOG)} == {"eu"}


def test_a_run_of_the_ledger_alone_does_not_read_jobs_again(host, bigquery):
    host.dbt("run", "--select", "ledger_stg_setup")
    assert [row["node_id"] for row in bigquery.rows(f"{RAW}.raw_node_runs")] == [
        "model.bq_ledger.ledger_stg_setup"
    ]
    assert not [script for script in bigquery.statements if "JOBS_BY_USER" in script.sql]
