"""The package as a guest: what a host's settings and flags can and cannot do to the ledger."""

import json
import shutil

import pytest

from support.host import copy_package
from support.rows import job
from support.workspace import comparable

SECRET = "4111-1111-1111-1111"
DAILY_COST = ("run", "--select", "+ledger_daily_cost")
DAY_1, DAY_2 = "2026-01-15T20:00:00Z", "2026-01-16T20:00:00Z"


def land(host, job_id, at):
    row = job(job_id, at=at, query=f"select * from cards where number = '{SECRET}'")
    host.run("ingest", host.write("jobs.ndjson", [row]))


def costs(host):
    return {row["billing_date"]: row["cost_usd"] for row in host.table("daily_cost")}


def relations(host):
    listed = host.sql(
        "select table_schema || '.' || table_name as name from information_schema.tables"
    )
    return {row["name"] for row in listed}


def holders_of_the_secret(host):
    return {
        name
        for name in relations(host)
        if SECRET in json.dumps(host.sql(f"from {name}"), default=str)
    }


def kept(host):
    """What no build may take away."""
    return {name: comparable(host.stored(name)) for name in ("job_history", "query_samples")}


@pytest.fixture(scope="module")
def built(installed, tmp_path_factory):
    host = installed.copy(tmp_path_factory.mktemp("built"))
    land(host, "first", DAY_1)
    host.dbt("build")
    return host


@pytest.fixture
def host(built, tmp_path):
    return built.copy(tmp_path)


def test_the_host_and_the_package_each_keep_their_names(built):
    outside = {name for name in relations(built) if not name.startswith("main_ledger")}
    assert outside == {"shop_marts.t_raw_orders", "shop_marts.t_orders", "shop_marts.t_ledger_jobs"}
    assert built.sql("from shop_marts.t_ledger_jobs") == [{"entry_id": 1}]
    assert costs(built) == {"2026-01-15": 6.25}
    assert holders_of_the_secret(built) == {"main_ledger_raw.raw_jobs"}


def test_rehearsals_and_a_full_refresh_leave_the_history_whole(host):
    before = kept(host)
    land(host, "second", DAY_2)
    for rehearsal in (["--empty"], ["--sample", "1 day"]):
        host.dbt(*DAILY_COST, *rehearsal, "--full-refresh")
        assert kept(host) == before
        assert costs(host) == {"2026-01-15": 6.25}
    host.dbt(*DAILY_COST, "--full-refresh")
    assert costs(host) == {"2026-01-15": 6.25, "2026-01-16": 6.25}


def run_with_every_model_as(host, materialization, *selection):
    host.change_project(models={"+materialized": materialization}, vars={"ledger_log_runs": False})
    land(host, "second", DAY_2)
    host.sql("insert into main_ledger.ledger_dbt_job_log (job_id) values ('logged') returning 1")
    run = host.dbt("run", "--full-refresh", *selection)
    assert not run.sent(), "log_runs is false"
    assert costs(host) == {"2026-01-15": 6.25, "2026-01-16": 6.25}
    assert holders_of_the_secret(host) == {"main_ledger_raw.raw_jobs"}
    assert [row["job_id"] for row in host.table("dbt_job_log")] == ["logged"]


def test_a_hosts_views_keep_the_figures_right_and_query_text_in_the_raw_dataset(host):
    run_with_every_model_as(host, "view", *DAILY_COST[1:], "+ledger_stg_query_samples")


def test_a_hosts_tables_leave_the_history_whole_even_when_emptied(host, built):
    run_with_every_model_as(host, "table")
    before = kept(host)
    host.dbt(*DAILY_COST, "--empty")
    assert kept(host) == before

    # Once the host drops its setting, what `--empty` emptied is refilled, with no new job.
    shutil.copy(built.folder / "dbt_project.yml", host.folder)
    shutil.copy(built.folder / "target/partial_parse.msgpack", host.folder / "target")
    host.dbt(*DAILY_COST)
    assert costs(host) == {"2026-01-15": 6.25, "2026-01-16": 6.25}


def test_other_targets_than_the_build_target_only_log(installed, tmp_path):
    host = installed.copy(tmp_path)
    # dbt would hand the YAML of the package's disabled model to the host's of the same name.
    (host.folder / "models/ledger_jobs.sql").unlink()
    (host.folder / "models/shop.yml").unlink()
    settings = {"ledger_build_target": "prod", "ledger_dataset": "costs"}
    host.change_project(vars={"bq_ledger": settings})

    run = host.dbt("build", "--target", "dev")
    assert list(run.statuses) == ["seed.shop.raw_orders", "model.shop.orders"]
    assert {name for name in relations(host) if "ledger_" in name} == {"costs.ledger_dbt_job_log"}

    host.dbt("build", "--select", "+ledger_runs", "--exclude-resource-type", "test")
    assert host.sql("select run_id, environment from costs.ledger_runs") == [
        {"run_id": run.id, "environment": "dev"}
    ]


def test_plain_dbt_build_works_from_a_checkout_and_logs_nothing(tmp_path):
    checkout = copy_package(tmp_path)
    shutil.copy(tmp_path / "profiles.example.yml", tmp_path / "profiles.yml")
    run = checkout.dbt("build")
    assert set(run.statuses.values()) == {"success", "pass"}
    assert not run.said("eprecat") and not run.sent()
    assert checkout.stored("raw_runs") == checkout.stored("raw_nodes") == []
