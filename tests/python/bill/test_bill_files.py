"""Exports with few columns, as people save them, and what is refused."""

from datetime import date

import pytest

from support.bill import charge, commitment, timeline

EXPORT_HEADER = "Usage Start Time;service.description;sku_description;cost;invoice_month\r\n"


def test_a_narrow_flat_export_is_read_and_says_what_it_lacks(workspace):
    text = EXPORT_HEADER + "2026-01-15 20:00:00 UTC; BigQuery ;Analysis;1234,5;202601.0\r\n"
    landed = workspace.run("ingest", workspace.write("bill.csv", text), "--project", "shop")
    assert "credits are left out" in landed.stderr
    [row] = workspace.stored("raw_billing_export")
    assert (row["cost"], row["currency"], row["project_id"]) == (1234.5, "USD", "shop")
    assert (row["invoice_month"], row["data_date"]) == (date(2026, 1, 1), date(2026, 1, 15))


def test_an_option_does_not_give_a_project_to_a_charge_that_has_none(workspace):
    path = workspace.write("bill.ndjson", [charge(1, project=None)])
    workspace.run("ingest", path, "--project", "shop")
    assert [row["project_id"] for row in workspace.stored("raw_billing_export")] == [None]


def test_options_name_the_project_and_location_of_a_bare_storage_export(workspace):
    text = "usage_date,table_schema,table_name,billable_total_logical_usage\n2026-01-15,marts,t,9\n"
    workspace.run("ingest", workspace.write("usage.csv", text), "--project=shop", "--location=EU")
    [row] = workspace.stored("raw_storage_usage")
    assert (row["table_name"], row["location"]) == ("shop.marts.t", "eu")
    assert (row["data_date"], row["active_logical_mib_seconds"]) == (date(2026, 1, 15), 9)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (charge(1, currency="EUR", currency_conversion_rate=None), "no currency_conversion_rate"),
        (charge(1, invoice={"month": "January"}), "expected a month such as 202601"),
        (charge(None), "a row has no cost"),
        (commitment("admin", 100), "give it with --location"),
        (commitment("admin", 100, location="us", capacity_commitment_id="4.4E+18"), "was rounded"),
        (timeline("main", minutes=1, location="us")[0], "give it with --project"),
    ],
)
def test_a_row_that_cannot_be_priced_is_refused_with_its_cause(workspace, row, cause):
    assert cause in workspace.run("ingest", workspace.write("rows.ndjson", [row]), expect=2).stderr
