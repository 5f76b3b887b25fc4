"""The dictionary, the consumers and the standards of the synthetic mart."""

import json
import shutil

import pytest
import yaml

from runner import build
from runner.project import PROJECT_DIR
from support import mart
from support.mart import ORDERS, TOP, read, stored
from support.workspace import Workspace


@pytest.fixture(scope="module")
def consumers(built_mart):
    rows = built_mart.table("consumers")
    return {(row["table_name"], row["consumer"].partition("@")[0]): row for row in rows}


@pytest.fixture(scope="module")
def dictionary(built_mart):
    return {(row["table_name"], row["column_name"]): row for row in built_mart.table("dictionary")}


def values(row, names):
    return tuple(row[name] for name in names.split())


def printed(workspace, *command, expect=0):
    return json.loads(workspace.run(*command, "--format", "json", expect=expect).stdout)


def test_a_tables_consumers_are_its_recent_readers(consumers):
    found = {
        name: values(row, "consumer_kind team column_names is_own_read")
        for (table, name), row in consumers.items()
        if table == ORDERS
    }
    assert found == {
        "looker_studio:board-1": ("dashboard", "finance", "amount,id", False),
        "cte": ("person", "finance", "id", False),
        "alias": ("person", "finance", "id,note", False),
        "nested": ("person", "finance", "items.sku", False),
        "last-quarter": ("person", "finance", "unread", False),
        "model.mart.totals": ("node", "unattributed", "status", False),
        "test.mart.unique_orders_id": ("test", "sales", "id", True),
    }
    assert consumers[ORDERS, "cte"]["last_read_time"] == "2026-01-15T20:01:00Z"


def test_a_reader_of_a_view_consumes_the_view_and_the_table_and_pays_once(consumers):
    facts = "read_path may_read_any_column cost_usd job_cost_usd"
    assert values(consumers[TOP, "view"], facts) == ("direct", False, 0, 6.25)
    assert values(consumers["mart.marts.lines", "view"], facts) == (
        "through_view",
        True,
        6.25,
        6.25,
    )


def test_what_cannot_be_known_is_possible_use(consumers):
    for table, reader in [("people", "except"), ("garbled", "garbled"), ("blind", "blind")]:
        assert consumers[f"mart.marts.{table}", reader]["may_read_any_column"]
    joined = consumers["mart.ops_gold.by_hand", "join"]
    assert values(joined, "column_names possible_column_names cost_usd") == ("id,v", "k", 3.125)


def test_the_dictionary_merges_the_manifest_the_warehouse_and_the_jobs(dictionary):
    orders = dictionary[ORDERS, None]
    assert values(orders, "description team owner support_channel last_refresh_time") == (
        *("One row per order.", "sales", "sales-data", "#sales", "2026-01-15T20:01:00Z"),
    )
    assert values(orders, "reader_count build_cost_usd read_cost_usd") == (6, 6.25, 6 * 6.25)
    assert values(dictionary[ORDERS, "id"], "data_type description is_key") == (
        "INT64",
        "Its id.",
        True,
    )
    readers = {"id": 3, "address": 1, "address.city": 1, "address.zip": 0, "items": 1}
    assert {name: dictionary[ORDERS, name]["reader_count"] for name in readers} == readers


def test_tables_that_no_tool_builds_are_there_too(dictionary):
    by_hand = dictionary["mart.ops_gold.by_hand", None]
    assert values(by_hand, "description owner team tool") == (
        'Kept "by hand", 100%',
        "ops-data",
        "ops",
        None,
    )
    assert dictionary["mart.loose.never_read", None]["table_type"] == "view"
    written = dictionary["mart.loose.t", None]
    assert values(written, "team written_by") == ("finance", "loader@finance.example.com")
    assert dictionary["mart.marts.events_2026", None]["reader_count"] == 1


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["ORDERS"], [(ORDERS, None, "sales-data in #sales")]),
        (["orders amount"], [(ORDERS, "amount", "sales-data in #sales")]),
        (["postcode"], [("mart.ops_gold.by_hand", "k", "ops-data")]),
        (["%"], [("mart.ops_gold.by_hand", None, "ops-data")]),
        (["loose.t"], [("mart.loose.t", None, "finance")]),
        (["' or 1=1 --"], []),
    ],
)
def test_find_says_whom_to_ask(built_mart, words, expected):
    rows = printed(built_mart, "find", *words)
    assert [values(row, "table_name column_name ask") for row in rows] == expected


def test_violations_are_listed_by_team(built_mart):
    rows = printed(built_mart, "check", "standards", expect=1)
    every_rule = ["columns", "description", "name", "owner"]
    every_rule += ["primary_key", "refresh", "support_channel"]
    assert [values(row, "team table_name rule") for row in rows] == [
        *(
            ("ops", "mart.ops_gold.by_hand", rule)
            for rule in ("columns", "primary_key", "support_channel")
        ),
        *(("unattributed", "mart.gold.Loose", rule) for rule in every_rule),
    ]
    assert rows[0]["action"] == "Describe v."
    text = built_mart.run("check", "standards", "--format", "markdown", expect=1).stdout
    assert "10 violations in 2 of 3 gold tables" in text
    built_mart.run("check", "standards", "--team", "Sales")
    assert "ops, sales" in built_mart.run("check", "standards", "--team", "sails", expect=2).stderr


def test_the_package_meets_its_own_standards(built_mart, workspace):
    workspace.configure(
        as_of=mart.AS_OF, gold_datasets=["main_ledger"], gold_name_rule="ledger_[a-z_]+"
    )
    workspace.run("ingest", built_mart.folder / build.WORK_DIR / "target" / "manifest.json")
    workspace.build(*mart.CATALOG)
    result = workspace.run("check", "standards")
    models = list((PROJECT_DIR / "models" / "gold").rglob("*.sql"))
    assert f"0 violations in 0 of {len(models)} gold tables" in result.stderr


def test_a_name_rule_that_the_warehouse_would_refuse_is_named(workspace):
    workspace.configure(gold_name_rule="(?!tmp).*")
    assert "gold_name_rule" in workspace.run("check", "standards", expect=2).stderr


@pytest.fixture(scope="module")
def later(built_mart, tmp_path_factory):
    """The mart after new jobs, a new snapshot and a build that parses nothing, as plain dbt's."""
    workspace = Workspace(tmp_path_factory.mktemp("later"))
    shutil.copytree(built_mart.folder, workspace.folder, dirs_exist_ok=True)
    jobs = [
        read("late", "select note from gold.orders", ORDERS),
        read("late-view", "select b from views.recent", "mart.marts.lines"),
    ]
    tables = [stored("mart.loose.newer", table_type="BASE TABLE")]
    workspace.run("ingest", workspace.write("late.json", jobs), workspace.write("t.json", tables))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "parse_during_build", lambda _: lambda event: None)
        workspace.build(*mart.CATALOG)
    return workspace


def test_a_datasets_latest_snapshot_counts(later):
    names = {row["table_name"] for row in later.table("dictionary") if row["table_type"]}
    assert {"mart.loose.newer", "mart.ops_gold.by_hand"} <= names
    assert "mart.loose.never_read" not in names


def test_unparsed_shapes_are_possible_use_until_a_check_parses_them_once(later):
    rows = [row for row in later.table("consumers") if row["consumer"].startswith("late")]
    assert {row["table_name"] for row in rows} == {ORDERS, mart.RECENT, "mart.marts.lines"}
    assert all(row["may_read_any_column"] for row in rows)

    parsed, settings = len(later.stored("parsed_shapes")), later.stored("settings")
    later.configure(as_of=mart.AS_OF, teams=[{"name": "from a pull request"}])
    for column, code in [("unread", 0), ("note", 1)]:
        new = later.write("new.json", mart.manifest(orders=mart.orders_without(column)))
        result = later.run("check", "contracts", "--against", "mart", new, expect=code)
        assert ("late@finance.example.com" in result.stdout) == bool(code)
        assert len(later.stored("parsed_shapes")) == parsed + 2
    assert later.stored("settings") == settings


def test_live_snapshots_equal_exports_and_come_once_a_day(built_mart, workspace, bigquery):
    outputs = {"local": {"type": "duckdb", "path": "ledger.duckdb"}, "read": bigquery.output()}
    profile = {"bq_ledger": {"target": "local", "outputs": outputs}}
    workspace.write("profiles.yml", yaml.safe_dump(profile))
    workspace.configure(as_of=mart.AS_OF, jobs=[{"project": "mart", "location": "us"}])
    for view, rows in mart.snapshots().items():
        bigquery.set_view(view, rows, project="mart")
    bigquery.deny("mart.region-us.INFORMATION_SCHEMA.TABLE_OPTIONS")
    for _ in range(2):
        assert "TABLE_OPTIONS" not in workspace.run("ingest").stderr
    for table in ("raw_tables", "raw_column_paths"):
        columns = "* exclude (load_id, loaded_at, data_date)"
        select = f"select {columns} from main_ledger_raw.{table} order by all"
        assert workspace.sql(select) == built_mart.sql(select)
