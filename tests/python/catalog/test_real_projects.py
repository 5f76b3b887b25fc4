"""End to end on small projects that dbt and the Dataform CLI really compile."""

import json
import shutil

import pytest
import yaml
from dbt.cli.main import dbtRunner

from runner.build import releasing_duckdb
from support import mart
from support.dataform_cli import compile_project
from support.workspace import Workspace

COLUMNS = ["id", "amount", "note"]
META = {"team": "sales", "owner": "sales-data", "support_channel": "sales-help", "refresh": "daily"}


def select(without):
    return f"select {', '.join(name for name in COLUMNS if name != without)} from"


def dbt_artifact(project, without=None, dataset="dbt"):
    """A compiled manifest. DuckDB stands in for the warehouse, with the project `shop`."""
    output = {"type": "duckdb", "path": str(project.folder / "shop.duckdb"), "schema": dataset}
    columns = [{"name": name, "description": "Text."} for name in COLUMNS]
    columns[0]["data_tests"] = ["unique", "not_null"]
    config = {"materialized": "table", "schema": "gold", "meta": META}
    model = {"name": "orders", "description": "Orders.", "config": config, "columns": columns}
    for name, content in {
        "profiles.yml": {"shop": {"target": "prod", "outputs": {"prod": output}}},
        "dbt_project.yml": {"name": "shop", "profile": "shop"},
        "models/models.yml": {"models": [model]},
    }.items():
        project.write(name, yaml.safe_dump(content))
    project.write("seeds/input.csv", f"{','.join(COLUMNS)}\n1,2,x\n")
    project.write("seeds/rates.csv", "day,rate\n1,2\n" if without != "amount" else "day\n1\n")
    project.write(
        "models/orders.sql", f"with o as ({select(without)} {{{{ ref('input') }}}}) select * from o"
    )
    folders = ["--project-dir", str(project.folder), "--profiles-dir", str(project.folder)]
    with releasing_duckdb():
        assert dbtRunner().invoke(["compile", "--quiet", *folders]).success
    # Each version keeps its seeds beside its manifest, as a checkout does.
    kept = project.folder.with_name(f"dbt-without-{without}")
    shutil.copytree(project.folder, kept)
    return kept / "target" / "manifest.json"


def dataform_artifact(project, without=None, **settings):
    settings |= {"defaultProject": "shop", "defaultLocation": "US", "dataformCoreVersion": "3.0.62"}
    config = {
        "type": "table",
        "description": "Orders.",
        "tags": ["gold"],
        "columns": dict.fromkeys(COLUMNS, "Text."),
        "assertions": {"uniqueKey": ["id"]},
        "bigquery": {"labels": META},
    }
    project.write("workflow_settings.yaml", yaml.safe_dump({"defaultDataset": "form"} | settings))
    project.write("definitions/input.sqlx", 'config {type: "declaration", schema: "raw"}')
    project.write(
        "definitions/orders.sqlx",
        f"config {json.dumps(config)}\n{select(without)} ${{ref('input')}}",
    )
    return project.write(f"../dataform-without-{without}.json", compile_project(project.folder))


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("real"))
    dbt, dataform = (Workspace(workspace.folder / name) for name in ("dbt", "dataform"))
    workspace.versions = {
        "dbt": [dbt_artifact(dbt), *(dbt_artifact(dbt, name, "pr_1") for name in COLUMNS[1:])],
        "dataform": [
            dataform_artifact(dataform),
            dataform_artifact(dataform, "amount", datasetSuffix="pr_1", namePrefix="x"),
            dataform_artifact(dataform, "note", defaultDataset="elsewhere"),
        ],
    }
    jobs = [
        mart.read(f"bi-{n}", f"select sum({column}) from `{table}`", table, labels=mart.DASHBOARD)
        for n, (table, column) in enumerate(
            [
                ("shop.dbt_gold.orders", "amount"),
                ("shop.form.orders", "amount"),
                ("shop.dbt.rates", "rate"),
            ]
        )
    ]
    workspace.configure(as_of=mart.AS_OF, teams=mart.TEAMS)
    artifacts = [old for old, *_ in workspace.versions.values()]
    workspace.run("ingest", "--environment", "prod", workspace.write("jobs.json", jobs), *artifacts)
    workspace.build(*mart.CATALOG)
    return workspace


@pytest.mark.parametrize("tool", ["dbt", "dataform"])
def test_dropping_a_dashboards_column_fails_and_dropping_an_unread_one_passes(production, tool):
    old, without_amount, without_note = production.versions[tool]
    failed = production.run("check", "contracts", "--against", old, without_amount, expect=1)
    [line] = [line for line in failed.stdout.splitlines() if "amount is dropped" in line]
    assert "looker_studio:board-1" in line and " finance " in line
    assert ("rate is dropped" in failed.stdout) == (tool == "dbt")

    passed = production.run(
        "check", "contracts", "--against", old, without_note, "--format", "json"
    )
    assert [(row["verdict"], row["detail"]) for row in json.loads(passed.stdout)] == [
        ("unread", "note is dropped")
    ]
    assert ("taken for a preview" in passed.stderr) == (tool == "dataform")


def test_both_tools_can_meet_the_standards(production):
    assert "0 violations in 0 of 2 gold tables" in production.run("check", "standards").stderr
    keys = [row["table_name"] for row in production.table("dictionary") if row["is_key"]]
    assert sorted(keys) == ["shop.dbt_gold.orders", "shop.form.orders"]
