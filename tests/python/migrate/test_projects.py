"""What is written, and how it joins a project that is already there."""

import pytest

from support.scheduled_queries import CASES
from support.workspace import Workspace

TOOLS = ["dataform", "dbt"]


def migrate(workspace, sql, destination="reports.out", *options, expect=0):
    workspace.write("q.sql", sql)
    given = f"--project test-proj --destination {destination} --write truncate".split()
    return workspace.run("migrate", "q.sql", *given, *options, expect=expect)


def files(workspace):
    paths = (path for path in workspace.folder.rglob("*") if path.is_file())
    found = {path.relative_to(workspace.folder).as_posix(): path.read_bytes() for path in paths}
    return {name: content.decode() for name, content in found.items() if name != "q.sql"}


def test_lays_out_a_dataform_project_with_each_comment_beside_its_step(workspace):
    printed = migrate(workspace, CASES["steps"].sql, "reports.revenue", "--location", "EU").stdout
    written = files(workspace)
    assert printed.split() == [
        "workflow_settings.yaml",
        "definitions/sources/customers.sqlx",
        "definitions/sources/orders.sqlx",
        "definitions/intermediate/revenue__known.sqlx",
        "definitions/intermediate/revenue__totals.sqlx",
        "definitions/output/revenue.sqlx",
    ]
    assert written.keys() == set(printed.split())
    assert "defaultLocation: EU" in written["workflow_settings.yaml"]
    assert written["definitions/intermediate/revenue__known.sqlx"].endswith(
        "-- Only orders with a customer.\n"
        "SELECT customer_id, amount /* gross */\n"
        'FROM ${ref("test-proj", "shop", "orders")}\n'
        "WHERE customer_id IS NOT NULL\n"
    )
    output = written["definitions/output/revenue.sqlx"]
    assert "}\n\n-- Revenue by region.\n" in output
    assert output.endswith("GROUP BY region  -- The end.\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_project(tmp_path, encoding):
    clean, saved = Workspace(tmp_path / "clean"), Workspace(tmp_path / "saved")
    sql = CASES["template_text"].sql
    migrate(clean, sql)
    migrate(saved, sql.replace("\n", "\r\n").encode(encoding))
    assert files(saved) == files(clean)


def test_says_why_a_step_is_no_view(workspace):
    said = migrate(workspace, CASES["unfit_columns"].sql).stderr
    assert "Not a view: `twice` may have unnamed or repeated columns." in said
    assert "Not a view: `regions` reads `both_ids`, which is not a view." in said


def test_views_stay_within_bigquerys_nesting_limit(workspace):
    steps = ", ".join(f"s{n + 1} as (select a from s{n})" for n in range(30))
    printed = migrate(workspace, f"with s0 as (select 1 as a), {steps} select a from s30").stdout
    assert printed.count("/intermediate/") == 12


def test_reads_a_hundred_levels_of_nesting(workspace):
    value = "replace(" * 100 + "a" + ", 'x', 'y')" * 100
    migrate(workspace, f"select {value} as a from shop.orders")
    assert value in files(workspace)["definitions/output/out.sqlx"]


def test_a_string_of_several_lines_keeps_its_indent(workspace):
    migrate(workspace, "with a as (\n    select '''x\n    y''' as s\n) select s from a")
    assert "'''x\n    y'''" in files(workspace)["definitions/intermediate/out__a.sqlx"]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_destination_is_migrated_once(workspace, tool):
    migrate(workspace, "select id from shop.orders", "reports.out", "--to", tool)
    before = files(workspace)
    again = migrate(workspace, "select id from shop.other", "reports.out", "--to", tool, expect=2)
    assert "already builds test-proj.reports.out" in again.stderr
    assert files(workspace) == before


@pytest.mark.parametrize(("tool", "added"), [("dataform", "b_out.sqlx"), ("dbt", "b_out.sql")])
def test_a_second_query_reuses_sources_and_gets_free_names(workspace, tool, added):
    migrate(workspace, "select id from shop.orders", "a.out", "--to", tool)
    before = files(workspace)
    printed = migrate(workspace, "select id from shop.orders", "b.OUT", "--to", tool).stdout
    assert [path.rpartition("/")[2] for path in printed.split()] == [added]
    assert before.items() < files(workspace).items()


@pytest.mark.parametrize("blocker", ["definitions/output", "definitions/output/out.sqlx/x"])
def test_writes_nothing_when_one_path_is_blocked(workspace, blocker):
    workspace.write(blocker, "mine")
    migrate(workspace, "select id from shop.orders", expect=2)
    assert files(workspace) == {blocker: "mine"}


def test_uses_the_declarations_that_a_dataform_project_has(workspace):
    workspace.write("workflow_settings.yaml", "defaultProject: test-proj\ndefaultDataset: shop\n")
    workspace.write(
        "definitions/orders.sqlx", "config { columns: { name: 'Who' }, type: 'declaration' }"
    )
    workspace.write("definitions/more.js", 'declare({schema: "crm", name: "people"});')
    printed = migrate(workspace, "select id from shop.orders join crm.people using (id)").stdout
    assert printed.split() == ["definitions/output/out.sqlx"]


def test_does_not_make_a_dataform_projects_own_refs_ambiguous(workspace):
    workspace.write("definitions/orders.sqlx", 'config { type: "view" } select 1 as id')
    workspace.write("definitions/top.sqlx", 'config { type: "view" } from ${ref("orders")}')
    said = migrate(workspace, "select id from shop.orders", expect=2).stderr
    assert 'definitions/top.sqlx: ref("orders") would become ambiguous' in said


def test_a_source_that_becomes_a_destination(workspace):
    for tool in TOOLS:
        migrate(workspace, "select id from reports.base", "reports.top", "--to", tool)
    refused = migrate(workspace, "select 1 as id", "reports.base", expect=2).stderr
    assert "definitions/sources/base.sqlx declares test-proj.reports.base as a source" in refused
    (workspace.folder / "definitions/sources/base.sqlx").unlink()
    migrate(workspace, "select 1 as id", "reports.base")
    warned = migrate(workspace, "select 1 as id", "reports.base", "--to", "dbt").stderr
    assert "replace source('reports', 'base') with ref('base')" in warned


def test_joins_a_dbt_project_with_its_own_folders_sources_and_macro(workspace):
    workspace.write("dbt_project.yml", "name: host\nmodel-paths: [transform]\n")
    workspace.write(
        "transform/raw.yml",
        "sources: [{name: raw, database: test-proj, schema: shop, tables: [{name: orders}]}]",
    )
    macro = "{% macro generate_schema_name(custom, node) %}LINE{{ target.schema }}{% endmacro %}"
    workspace.write("macros/names.sql", macro)
    arguments = workspace, "select id from shop.orders", "reports.out", "--to", "dbt"

    line = migrate(*arguments, expect=2).stderr.splitlines()[-1]
    assert "return(custom)" in line
    workspace.write("macros/names.sql", macro.replace("LINE", line))
    assert migrate(*arguments).stdout.split() == ["transform/output/out.sql"]
    assert "{{ source('raw', 'orders') }}" in files(workspace)["transform/output/out.sql"]


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (
            "dataform",
            [
                'partitionBy: "RANGE_BUCKET(n, GENERATE_ARRAY(0, 100, 10))"',
                "requirePartitionFilter: true",
                'expiration_timestamp: "TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 2 DAY)"',
            ],
        ),
        (
            "dbt",
            [
                "'data_type': 'int64', 'range': {'start': 0, 'end': 100, 'interval': 10}",
                "require_partition_filter=True",
                "hours_to_expiration=48",
            ],
        ),
    ],
)
def test_keeps_range_partitions_and_table_options(workspace, tool, expected):
    workspace.write(
        "q.sql",
        """create or replace table p.d.t partition by RANGE_BUCKET(n, GENERATE_ARRAY(0, 100, 10))
        options (require_partition_filter = true,
          expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 2 DAY))
        as select 1 as n""",
    )
    output = workspace.run("migrate", "q.sql", "--to", tool).stdout.split()[-1]
    for line in expected:
        assert line in files(workspace)[output]
