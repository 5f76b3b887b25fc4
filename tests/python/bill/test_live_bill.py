"""The bill's sources read live: in SQL by a build, and by the runner for a DuckDB ledger."""

import json

import yaml

from support.bill import build, charge, commitment, figures, option, reserved, size, timeline, usage
from support.rows import NOON, later

NOW = "2026-01-16T20:00:00Z"
EXPORT = "billing.export.gcp_billing_export_v1_01A2B3_C4D5E6_F7A8B9"
EXPORT_COLUMNS = """
    service struct<description string>, sku struct<description string>, project struct<id string>,
    location struct<location string>, invoice struct<month string>,
    usage struct<amount_in_pricing_units float64, pricing_unit string>,
    labels array<struct<key string, value string>>,
    credits array<struct<type string, amount float64>>,
    usage_start_time timestamp, export_time timestamp, cost float64, cost_type string,
    currency string, currency_conversion_rate float64, _partitiontime timestamp"""
CHARGES = [
    charge(5, credits={"PROMOTION": -1}),
    charge(5, credits={"PROMOTION": -1}),
    charge(-2, at="2025-10-15T20:00:00Z", export_time=NOON),
    charge(99, "Standard Storage", service={"description": "Cloud Storage"}),
]


def fill(bigquery):
    names = {"project_id": "admin", "reservation_name": "main"}
    bigquery.add_jobs([reserved("slots", "admin:US.main", "a", 1, minutes=3)], project="test-proj")
    bigquery.set_view(
        "RESERVATIONS_TIMELINE", timeline("admin:US.main", minutes=3, **names), "admin"
    )
    bigquery.set_view("CAPACITY_COMMITMENT_CHANGES", [commitment("admin", 100)], "admin")
    bigquery.set_view(
        "TABLE_STORAGE_USAGE_TIMELINE", [usage("test-proj.marts.orders", active=3100)]
    )
    bigquery.set_view("TABLE_STORAGE", [size("test-proj.marts.orders", 3100, 310)])
    bigquery.set_view("SCHEMATA_OPTIONS", [option("test-proj.marts")])
    rows = [row | {"_partitiontime": "2026-01-15T00:00:00Z"} for row in CHARGES]
    bigquery.create_table(EXPORT, EXPORT_COLUMNS, rows, partition_column="_partitiontime")


def reads_of_the_bill(bigquery):
    views = ("RESERVATIONS", "COMMITMENT", "TABLE_STORAGE", "SCHEMATA", "GCP_BILLING")
    reads = [read for script in bigquery.statements for read in script.reads]
    bigquery.statements.clear()
    return [read for read in reads if any(view in read.table.upper() for view in views)]


def test_the_runner_lands_each_source_once_a_day_and_a_refusal_costs_only_its_part(
    workspace, bigquery
):
    fill(bigquery)
    outputs = {"local": {"type": "duckdb", "path": "ledger.duckdb"}, "read": bigquery.output()}
    profile = {"bq_ledger": {"target": "local", "outputs": outputs}}
    workspace.write("profiles.yml", yaml.safe_dump(profile))
    jobs = [{"project": "test-proj", "location": "us"}]
    settings = {"jobs": jobs, "billing_export": EXPORT, "source_target": "read"}
    workspace.configure(**settings, as_of=NOW)
    workspace.run("ingest")
    reads = reads_of_the_bill(bigquery)
    assert len(reads) == 6
    assert all(read.is_bounded for read in reads if "TIMELINE" in read.table or "gcp" in read.table)

    workspace.configure(**settings, as_of=later(NOW, hours=1))
    workspace.run("ingest")
    assert reads_of_the_bill(bigquery) == []

    bigquery.deny("admin", "bigquery.reservations.list")
    workspace.configure(**settings, as_of=later(NOW, days=1))
    assert "could not read" not in workspace.run("ingest").stderr
    workspace.run("ingest", workspace.write("saved.ndjson", CHARGES))
    build(workspace, "capacity", "chargeback", "coverage")

    capacity = figures(workspace.table("capacity"), "reservation_id", "billed_usd used_usd")
    assert capacity == {"admin:US.main": (0.24, 0.048)}
    assert figures(workspace.table("storage"), "billing_date", "cost_usd other_model_cost_usd") == {
        "2026-01-15": (2.0, 0.4),
        "2026-01-16": (0.4, 2.0),
        "2026-01-17": (0.4, 2.0),
    }
    january = [row for row in workspace.table("chargeback") if row["month"] == "2026-01-01"]
    assert sum(row["amount_minor_units"] for row in january) == 800
    gaps = figures(workspace.table("coverage"), "project_id", "unread_sources")
    assert "RESERVATIONS_TIMELINE" in gaps["admin"]
    checks = json.loads(workspace.run("doctor", "--format", "json").stdout)
    refused = figures(checks, "check", "status fix")["RESERVATIONS_TIMELINE of admin in us"]
    assert refused[0] == "note" and "bigquery.reservations.list" in refused[1]


def test_a_build_on_bigquery_reads_them_in_sql_and_marks_each_rows_own_day(workspace, bigquery):
    fill(bigquery)
    bigquery.write_profile(workspace)
    workspace.configure(billing_export=EXPORT, as_of=NOW)
    steps = ["setup", "live_jobs", "live_sources"]
    # Two builds keep the steps in order without the models between them.
    for step in (steps[:2], steps[2:]):
        workspace.build("--select", *(f"ledger_stg_{name}" for name in step))
    versions = bigquery.rows("test-proj.analytics_ledger_raw.versions")
    assert {(row["table_name"], str(row["data_date"])) for row in versions} == {
        ("raw_reservation_minutes", "2026-01-15"),
        ("raw_commitments", "2025-05-31"),
        ("raw_storage_usage", "2026-01-15"),
        ("raw_table_sizes", "2026-01-16"),
        ("raw_billing_models", "2026-01-16"),
        ("raw_billing_export", "2026-01-15"),
        ("raw_billing_export", "2025-10-15"),
    }
