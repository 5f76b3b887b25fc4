"""`check contracts` on changes to the synthetic mart."""

import json

import pytest

from support import mart
from support.mart import RAW, manifest, orders_with, orders_without
from support.rows import run_results

BOARD = "looker_studio:board-1"


@pytest.fixture
def check(built_mart, tmp_path):
    def run(new, *options, old=None, expect=None, output_format="json"):
        paths = tmp_path / "old.json", tmp_path / "new.json"
        for path, content in zip(paths, (old or manifest(), new), strict=True):
            path.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        arguments = "--against", *paths, "--format", output_format, *options
        return built_mart.run("check", "contracts", *arguments, expect=expect)

    return run


def blocked(result):
    rows = json.loads(result.stdout)
    return {
        row["consumer"].partition("@")[0]: row["use"] for row in rows if row["verdict"] == "blocks"
    }


def plain(columns):
    return f"select {columns} from {RAW}"


def contract(**types):
    columns = {name: {"name": name, "data_type": kind} for name, kind in types.items()}
    config = {"materialized": "table", "contract": {"enforced": True}}
    return {"raw_code": "{{ magic() }}", "columns": columns, "config": config}


FIXED_TOTALS = "select 'all' as status, count(*) as n from {{ ref('orders') }}"
CASES = {
    "nothing": ({}, {}),
    "an added column": ({"orders": orders_with(extra="1 as extra")}, {}),
    "an added model": ({"fresh": plain("a")}, {}),
    "an unread column": ({"orders": orders_without("unread")}, {}),
    "a dashboard's column": ({"orders": orders_without("amount")}, {BOARD: "reads"}),
    "a renamed column": ({"orders": orders_with(note="note as remark")}, {"alias": "reads"}),
    "a column read in a step, whose own tests do not count": (
        {"orders": orders_without("id")},
        {BOARD: "reads", "cte": "reads", "alias": "reads"},
    ),
    "a read field": (
        {"orders": orders_with(address="struct(zip) as address")},
        {"nested": "may read: unqualified column"},
    ),
    "an unread field": ({"orders": orders_with(address="struct(city) as address")}, {}),
    "a whole array": ({"orders": orders_without("items")}, {"nested": "reads"}),
    "an unread field of an array": (
        {"orders": orders_with(items="array(select as struct sku from unnest(lines)) as items")},
        {},
    ),
    "a column under a star": ({"people": plain("name, secret")}, {"except": "may read: select *"}),
    "a column that `except` names": ({"people": plain("name, age")}, {"except": "reads"}),
    "a shard's read column": ({"events_2026": plain("spare")}, {"wildcard": "reads"}),
    "a shard's unread column": ({"events_2026": plain("kind")}, {}),
    "any column behind a view": (
        {"lines": plain("a, b")},
        {"view": f"may read: through {mart.TOP}"},
    ),
    "a view's own column": ({"top": "select b from {{ ref('recent') }}"}, {"view": "reads"}),
    "a view between two": (
        {"recent": "select b from {{ ref('lines') }}"},
        {"view": f"may read: through {mart.TOP}"},
    ),
    "a column whose view stops using it": (
        {"lines": plain("a, c"), "recent": "select a, c as b from {{ ref('lines') }}"},
        {},
    ),
    "an unparseable reader": (
        {"garbled": plain("a")},
        {"garbled": "may read: query cannot be parsed"},
    ),
    "a reader with no text": ({"blind": plain("a")}, {"blind": "may read: no query text"}),
    "a job that lists no table": ({"pair": plain("b")}, {"text-only": "reads"}),
    "a downstream node": ({"orders": orders_without("status")}, {"model.mart.totals": "reads"}),
    "one that is fixed too": ({"orders": orders_without("status"), "totals": FIXED_TOTALS}, {}),
    "one that is removed too": ({"orders": orders_without("status"), "totals": None}, {}),
    "one that is edited but not fixed": (
        {"orders": orders_without("status"), "totals": FIXED_TOTALS + " where status = 'x'"},
        {"model.mart.totals": "reads"},
    ),
    "one that still reads it when incremental": (
        {
            "orders": orders_without("status"),
            "totals": FIXED_TOTALS + "{% if is_incremental() %} where status = 'x' {% endif %}",
        },
        {"model.mart.totals": "reads"},
    ),
    "a dropped table": ({"copy": None}, {"copy": "reads"}),
    "a dropped table that nobody reads": ({"idle": None}, {}),
    "a table made ephemeral": ({"copy": {"materialized": "ephemeral"}}, {"copy": "reads"}),
    "a new alias": ({"copy": {"alias": "copy_v2"}}, {"copy": "reads"}),
    "a new dataset": ({"copy": {"schema": "other"}}, {"copy": "reads"}),
    "a renamed model that keeps its table": (
        {"copy": None, "kopy": {"alias": "copy", "raw_code": plain("*")}},
        {},
    ),
    "a new type": (
        {"orders": orders_with(amount="cast(amount as string) as amount")},
        {BOARD: "reads"},
    ),
    "a type's other name": (
        {"orders": orders_with(amount="cast(amount as decimal(9, 2)) amount")},
        {},
    ),
    "the warehouse's type, spelled out": (
        {"orders": orders_with(id="cast(id as integer) as id")},
        {},
    ),
    "a column that only loses its docs": ({"orders": {"columns": {}}}, {}),
    "a star in place of a list": ({"pair": plain("*")}, {}),
    "a star that leaves one out": ({"copy": plain("* except (a)")}, {"copy": "reads"}),
    "a star that leaves out another": ({"copy": plain("* except (b)")}, {}),
    "a list in place of a star": ({"copy": plain("a")}, {}),
    "a list that lacks a read column": ({"copy": plain("b")}, {"copy": "reads"}),
    "a macro inside an expression": ({"pair": plain("{{ utils.key(['x']) }} as a, b")}, {}),
}


@pytest.mark.parametrize(("changes", "expected"), CASES.values(), ids=CASES)
def test_a_change_blocks_just_its_consumers(check, changes, expected):
    assert blocked(check(manifest(**changes), expect=1 if expected else 0)) == expected


def test_a_preview_dataset_on_either_side_is_looked_up_as_production(check):
    assert json.loads(check(manifest(dataset="pr_7"), expect=0).stdout) == []
    new = manifest(dataset="pr_7", orders=orders_without("amount"))
    for old in (manifest(), manifest(dataset="pr_7")):
        [row] = json.loads(check(new, old=old, expect=1).stdout)
        assert (row["table_name"], row["consumer"], row["team"]) == (mart.ORDERS, BOARD, "finance")


def test_a_contract_gives_the_columns_and_types_that_the_sql_hides(check):
    old = manifest(pair=contract(a="int64", b="struct<x int64>"))
    grown = contract(a="INTEGER", b="struct<x int64, y string>", c="date")
    assert json.loads(check(manifest(pair=grown), old=old, expect=0).stdout) == []
    rows = json.loads(check(manifest(pair=contract(a="string")), old=old, expect=1).stdout)
    assert [(row["verdict"], row["detail"]) for row in rows] == [
        ("blocks", "a changes from INT64 to STRING"),
        ("unread", "b is dropped"),
    ]


def test_a_struct_that_was_passed_on_whole_had_the_warehouses_fields(check):
    old = manifest(orders=orders_with(address="address"))
    new = manifest(orders=orders_with(address="struct(zip) as address"))
    result = check(new, old=old, expect=1)
    assert "address.city is dropped" in result.stdout and list(blocked(result)) == ["nested"]


def test_a_star_downstream_loses_what_an_ephemeral_model_loses(check):
    def version(columns):
        step = {"materialized": "ephemeral", "raw_code": plain(columns)}
        return manifest(
            step=step, pair="with s as (select * from {{ ref('step') }}) select * from s"
        )

    assert blocked(check(version("b"), old=version("a, b"), expect=1)) == {"text-only": "reads"}


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (plain("{{ dbt_utils.star(this) }}"), "give a manifest from `dbt compile`"),
        (plain("{% for c in var('columns') %} {{ c }}, {% endfor %} b"), "`dbt compile`"),
        (plain("{% if target.name == 'prod' %} a, {% endif %} b"), "`dbt compile`"),
        (plain("{{ ''.__class__.__mro__ }}"), "`dbt compile`"),
        ("select a b c", "cannot parse"),
        ("select * from elsewhere.t", "the columns of elsewhere.t are not known"),
        ({"language": "python", "raw_code": "def model(): ..."}, "Python model"),
    ],
)
def test_unknown_columns_are_said_and_block_if_the_table_is_read(check, model, cause):
    read, unread = (
        check(manifest(**{name: model}), expect=code) for name, code in [("pair", 1), ("idle", 0)]
    )
    for result in (read, unread):
        assert cause in result.stdout and "cannot be known" in result.stderr
    assert list(blocked(read)) == ["text-only"]


def test_a_changed_macro_changes_the_models_that_call_it_through_others(check):
    def version(body):
        document = manifest(pair=plain("{{ outer() }}"))
        document["nodes"]["model.mart.pair"]["depends_on"]["macros"] = ["outer"]
        outer = {"macro_sql": "{{ inner() }}", "depends_on": {"macros": ["inner"]}}
        return document | {"macros": {"outer": outer, "inner": {"macro_sql": body}}}

    check(version("a, b"), old=version("a, b"), expect=0)
    check(version("b"), old=version("a, b"), expect=1)


def test_days_and_accept_move_the_line(check):
    new = manifest(orders=orders_without("unread"))
    assert blocked(check(new, "--days", 90, expect=1)) == {"last-quarter": "reads"}
    check(new, "--days", 90, "--accept", "orders.note", expect=1)
    assert "accepted" in check(new, "--days", 90, "--accept", "orders.unread", expect=0).stdout
    assert "consumer_days" in check(new, "--days", 91, expect=2).stderr


def test_a_ledger_with_no_recent_job_vouches_for_nothing(check, tmp_path):
    (settings := tmp_path / "later.yml").write_text("as_of: 2026-12-01T00:00:00Z")
    result = check(manifest(orders=orders_without("amount")), "--config", settings, expect=1)
    assert "holds no job of the last 35 days" in result.stderr


def test_markdown_names_consumers_and_costs_and_keeps_names_as_text(check):
    new = manifest(orders=orders_with(amount="1 as `a|<b>@all`"), totals=FIXED_TOTALS)
    text = check(new, expect=1, output_format="markdown").stdout
    assert text.startswith("### Contracts: failed")
    assert f"| `{BOARD}` as `bi@finance.example.com` | `finance` | `reads` | 2026-01-15 |" in text
    assert r"`amount is dropped (renamed to a\|<b>@all?)`" in text
    assert "cost $12.50 a month" in text and "| `model.mart.orders` | 6.25 |" in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (json.dumps(manifest()).encode()[:999], "truncated"),
        (b"[" * 100_000, "nested too deeply"),
        (run_results("run", []), "is dbt's run_results.json"),
        ({"nodes": {}}, "expected dbt's manifest.json"),
        ({"metadata": manifest()["metadata"]}, "lacks the key 'nodes'"),
        (manifest() | {"nodes": {"model.a.b": 3}}, "unreadable value"),
        (manifest() | {"metadata": manifest()["metadata"] | {"project_name": "x"}}, "NEW of `x`"),
        ({"projectConfig": {}}, "OLD is from dbt and NEW from dataform"),
        (
            {"projectConfig": {}, "graphErrors": {"compilationErrors": [{"message": "No ref"}]}},
            "did not compile",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_artifact_is_exit_2_with_the_cause(check, content, cause):
    assert cause in check(content, expect=2).stderr


def test_a_missing_artifact_is_named(built_mart):
    result = built_mart.run("check", "contracts", "--against", "gone.json", "mart", expect=2)
    assert "gone.json: cannot be read" in result.stderr
