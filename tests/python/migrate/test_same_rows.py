"""All the queries go into one project per tool. Google's engine runs the old and the new SQL."""

import json
import random
from datetime import date
from graphlib import TopologicalSorter

import pytest
from dbt.cli.main import dbtRunner

from support.bigquery import BigQueryServer
from support.dataform_cli import compile_project
from support.scheduled_queries import CASES, PROJECT, TABLES, arguments
from support.workspace import Workspace

# The engine analyses a MERGE but does not run it, so these follow from the statements by reading.
UPSERTS = {
    "upserted": (
        ["customer"],
        "customer total",
        [(10, 65.0), (20, 5.5), (77, 7.0), (None, 1.0), (None, 70.0)],
    ),
    "by_row": (["id"], "id region", [(10, "north"), (20, "south"), (30, "south"), (77, "kept")]),
    "two_keys": (
        ["id", "day"],
        "id day doubled",
        [
            (1, date(2025, 1, 1), 3.0),
            (1, date(2026, 1, 1), 50.0),
            (2, date(2026, 1, 2), 80.0),
            (3, date(2026, 1, 2), 11.0),
            (4, date(2026, 2, 3), 140.0),
        ],
    ),
}
FUNCTION = r'''create temp function shout(s string) returns string language js as r"""
  if (s) { return `${s}!`.replace(/\d{2}/, "{{}}"); }
""";'''
# What the engine cannot run: the query, and the SQL that it must compile to without its quotes.
BY_TEXT = {
    "wildcard": (
        "select _table_suffix as day from shop.events_* where _table_suffix > '2026'",
        "select _table_suffix as day from test-proj.shop.events_* where _table_suffix > '2026'",
    ),
    "metadata": (
        "select table_name from shop.INFORMATION_SCHEMA.TABLES, "
        "`region-us`.INFORMATION_SCHEMA.JOBS",
        "select table_name from test-proj.shop.INFORMATION_SCHEMA.TABLES, "
        "test-proj.region-us.INFORMATION_SCHEMA.JOBS",
    ),
    "routines": (
        "select safe.shop.f(net.host(u)) h "
        "from ml.predict(model shop.m, table shop.orders), shop.t()",
        "select safe.test-proj.shop.f(net.host(u)) h "
        "from ml.predict(model test-proj.shop.m, table test-proj.shop.orders), test-proj.shop.t()",
    ),
    "clocked": (
        "select @run_time as t, '@run_time' as s, @RUN_DATE as d",
        "select CURRENT_TIMESTAMP() as t, '@run_time' as s, CURRENT_DATE('UTC') as d",
    ),
    "with_function": (
        f"{FUNCTION}\nselect * from (select shout(region) as loud from shop.customers)",
        "select * from (select shout(region) as loud from test-proj.shop.customers)",
    ),
}


def hostile_query(seed):
    """Strings and comments made of everything that SQLX or Jinja would act on."""
    pick = random.Random(seed).choices
    signs = [*"${}#%`é\u2028 ", "${", "{{", "}}", "{%", "{#", "--", "---", "/*", "js {", "config {"]
    signs += ["\\\\", "\\'", '\\"', "\\n", "{% endraw %}"]

    def noise(*more):
        return "".join(pick(signs + list(more), k=8))

    lines = []
    for n in range(40):
        lines += [
            f"""'{noise('"')}' as a{n}, "{noise("'")}" as b{n}, --{noise("'", '"')}""",
            f"""r'''{noise(chr(10), '"')}''' as c{n}, #{noise("'", '"')}""",
            f"""/* {noise(chr(10), "'")} */ 1 as d{n},""",
        ]
    return "\n".join(["select", *lines, "1 as last"])


HOSTILE = hostile_query(seed=7)


def migrate_all(folder, tool):
    workspace = Workspace(folder)
    for name, case in CASES.items():
        workspace.write("query.sql", case.sql)
        written = workspace.run("migrate", "query.sql", "--to", tool, *arguments(name)).stdout
        assert written.count("/intermediate/") == case.views, name
    for name, sql in {"hostile": HOSTILE, **{k: v[0] for k, v in BY_TEXT.items()}}.items():
        workspace.write("query.sql", sql)
        options = f"--project {PROJECT} --destination texts.{name} --write truncate --use-clock"
        workspace.run("migrate", "query.sql", "--to", tool, *options.split())
    return workspace


def in_any_order(rows):
    return sorted(json.dumps(row, default=str) for row in rows)


def upsert(server, name, key, select):
    """What both tools' MERGE does with a query's rows. A null key matches nothing."""
    old, new = server.rows(f"{PROJECT}.reports.{name}"), server.query(select)
    keys = [[row[column] for column in key] for row in new]
    matched = [values for values in keys if None not in values]
    return [row for row in old if [row[column] for column in key] not in matched] + new


def results(server):
    return {name: server.rows(f"{PROJECT}.reports.{name}") for name in CASES}


@pytest.fixture(scope="module")
def original():
    with BigQueryServer() as server:
        server.query(TABLES)
        for name, case in CASES.items():
            if case.write:
                server.query(f"create table reports.new_{name} as {case.sql}")
            if case.write == "truncate":
                server.query(f"create table reports.{name} as select * from reports.new_{name}")
            elif case.write == "append":
                columns = ", ".join(server.table(f"{PROJECT}.reports.{name}").columns)
                server.query(f"insert reports.{name} select {columns} from reports.new_{name}")
            elif name not in UPSERTS:
                server.query(case.sql)
        return results(server) | {
            name: [dict(zip(columns.split(), row, strict=True)) for row in rows]
            for name, (_, columns, rows) in UPSERTS.items()
        }


@pytest.fixture(scope="module")
def dataform(tmp_path_factory):
    """Compiled by the CLI, then run in graph order with the statements that the CLI would send."""
    graph = compile_project(migrate_all(tmp_path_factory.mktemp("dataform"), "dataform").folder)
    actions = {action["target"]["name"]: action for action in graph["tables"]}
    needs = {
        name: [t["name"] for t in a.get("dependencyTargets", [])] for name, a in actions.items()
    }
    upserted = {}
    with BigQueryServer() as server:
        server.query(TABLES + "create schema reports_intermediate")
        for name in TopologicalSorter(needs).static_order():
            action = actions.get(name)
            if not action or action["target"]["schema"] == "texts":
                continue
            table = "{database}.{schema}.{name}".format(**action["target"])
            if action.get("uniqueKey"):
                upserted[name] = upsert(
                    server, name, action["uniqueKey"], action["incrementalQuery"]
                )
            elif action["type"] == "incremental":
                columns = ", ".join(server.table(table).columns)
                rows = f"select {columns} from ({action['incrementalQuery']}) as insertions"
                server.query(f"insert into `{table}` ({columns}) {rows}")
            else:
                layout = action.get("bigquery", {})
                clauses = (
                    f"partition by {layout['partitionBy']} " if "partitionBy" in layout else ""
                )
                clauses += f"cluster by {', '.join(layout['clusterBy'])}" if layout else ""
                server.query(f"create {action['type']} `{table}` {clauses} as {action['query']}")
    return {
        "rows": results(server) | upserted,
        "server": server,
        "nodes": actions,
        "sql": {name: action["query"] for name, action in actions.items()},
        "functions": "".join(actions["with_function"]["preOps"]),
        "keys": {name: actions[name]["uniqueKey"] for name in UPSERTS},
        "graph": graph,
    }


@pytest.fixture(scope="module")
def dbt(tmp_path_factory):
    """Run by dbt itself, from a target in another project and dataset, as a full refresh."""
    workspace = migrate_all(tmp_path_factory.mktemp("dbt"), "dbt")
    workspace.write("models/own.sql", "{{ config(schema='extra') }} select 1 as one")
    folder = str(workspace.folder)

    def invoke(*command, manifest=None):
        options = ["--project-dir", folder, "--profiles-dir", folder, "--log-level-file", "none"]
        done = dbtRunner(manifest).invoke([*command, *options, "--quiet", "--no-write-json"])
        assert done.success, done.exception or server.rejected
        return done.result

    with BigQueryServer() as server:
        server.query(TABLES)
        server.write_profile(workspace, profile="scheduled_queries", project="dev-proj")
        manifest = invoke("parse")
        only_compiled = [*UPSERTS, *BY_TEXT, "hostile"]
        invoke("run", "--full-refresh", "--exclude", *only_compiled, manifest=manifest)
        compiled = invoke("compile", "--select", *only_compiled, manifest=manifest)
    nodes = {node.name: node for node in manifest.nodes.values()}
    sql = {result.node.name: result.node.compiled_code for result in compiled}
    keys = {name: nodes[name].config.unique_key for name in UPSERTS}
    return {
        "rows": results(server) | {n: upsert(server, n, keys[n], sql[n]) for n in UPSERTS},
        "server": server,
        "nodes": nodes,
        "sql": sql,
        "functions": nodes["with_function"].config["sql_header"],
        "keys": keys,
    }


@pytest.fixture(params=["dataform", "dbt"])
def migrated(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("name", CASES)
def test_the_destination_holds_the_same_rows(original, migrated, name):
    assert original[name]
    assert in_any_order(migrated["rows"][name]) == in_any_order(original[name])


@pytest.mark.parametrize("name", BY_TEXT)
def test_compiles_to_the_same_text_with_full_names(migrated, name):
    assert migrated["sql"][name].replace("`", "").strip() == BY_TEXT[name][1]


def test_no_string_or_comment_is_read_as_template(migrated):
    assert migrated["sql"]["hostile"].strip() == HOSTILE
    assert migrated["functions"].strip() == FUNCTION


def test_keeps_merge_keys_partitioning_and_clustering(migrated):
    assert migrated["keys"] == {name: key for name, (key, _, _) in UPSERTS.items()}
    for name, layout in {
        "created": ("sold_at", ("customer_id", "id")),
        "monthly": ("day", ("id",)),
        "daily": ("day", ("id",)),
    }.items():
        table = migrated["server"].table(f"{PROJECT}.reports.{name}")
        assert (table.partition_column, table.cluster_by) == layout


DESCRIPTION = "Orders {{ x }} ${y}\n'quoted' `z` }"


def test_dataform_protects_appended_tables_and_keeps_options(dataform):
    actions = dataform["nodes"]
    incremental = {name for name, action in actions.items() if action["type"] == "incremental"}
    assert incremental == {*UPSERTS, "appended", "new_only", "swapped", "counted", "positional"}
    assert all(actions[name]["protected"] for name in incremental)
    assert actions["created"]["actionDescriptor"]["description"] == DESCRIPTION
    assert actions["created"]["bigquery"]["labels"] == {"cost-center": "fin"}
    assert actions["monthly"]["bigquery"]["partitionBy"].lower() == "date_trunc(day, month)"


def test_dataform_declares_each_source_once_and_chains_queries(dataform):
    declared = [
        "{database}.{schema}.{name}".format(**d["target"])
        for d in dataform["graph"]["declarations"]
    ]
    assert sorted(declared) == [
        "other-proj.shop.orders",
        "test-proj.shop.customers",
        "test-proj.shop.events_*",
        "test-proj.shop.order",
        "test-proj.shop.orders",
    ]
    assert [t["name"] for t in dataform["nodes"]["chained"]["dependencyTargets"]] == ["steps"]


def test_dbt_keeps_options_chains_queries_and_leaves_other_models_alone(dbt):
    options = dbt["server"].table(f"{PROJECT}.reports.created").options
    assert options == {"description": DESCRIPTION, "labels": {"cost-center": "fin"}}
    assert dbt["nodes"]["monthly"].config["partition_by"]["granularity"] == "month"
    assert dbt["nodes"]["chained"].depends_on.nodes == ["model.scheduled_queries.steps"]
    assert dbt["server"].rows("dev-proj.analytics_extra.own") == [{"one": 1}]
