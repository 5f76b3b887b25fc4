"""The same ingest through the real BigQuery client, whose tables commit one by one."""

import pytest

from runner.errors import Failure
from runner.ledger import Ledger
from runner.profiles import Target
from runner.settings import load_settings
from runner.sources.dataform.live import ingest_dataform
from runner.warehouses.bigquery_connection import BigQueryConnection
from support.fake_dataform import REPOSITORY, START, action, compiled

RAW = "test-proj.analytics_ledger_raw"


def test_a_load_that_died_is_redone_and_a_whole_one_is_not(
    workspace, dataform, bigquery, monkeypatch
):
    ledger = Ledger(
        load_settings(workspace.folder / "ledger.yml"), Target("prod", bigquery.output())
    )
    append = BigQueryConnection.append_parquet

    def ingest():
        with ledger.writing() as warehouse:
            ingest_dataform(ledger, warehouse, [REPOSITORY])

    def die_before_the_bookkeeping(connection, schema, table, path):
        if table == "versions":
            raise Failure("died")
        append(connection, schema, table, path)

    def landed(table, column):
        whole = {row["load_id"] for row in bigquery.rows(f"{RAW}.loads")}
        return sorted(
            row[column] for row in bigquery.rows(f"{RAW}.{table}") if row["load_id"] in whole
        )

    dataform.add_compilation("c1", [compiled("orders")])
    dataform.add_invocation("a", [action("orders")], compilation="c1")
    with monkeypatch.context() as patch:
        patch.setattr(BigQueryConnection, "append_parquet", die_before_the_bookkeeping)
        with pytest.raises(Failure, match="died"):
            ingest()
    ingest()
    dataform.add_compilation("c2", [compiled("orders")], created=START + 60)
    dataform.add_invocation("b", [action("orders")], compilation="c2")
    dataform.add_invocation("c", [action("orders")])
    ingest()
    assert landed("raw_node_runs", "run_id") == ["a", "b", "c"]
    assert landed("raw_nodes", "kind") == ["model"]
