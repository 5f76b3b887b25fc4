import json
from datetime import datetime

from runner.sources.dbt.manifest import node_rows


def artifact(kind, run_id="r1", metadata=None, **content):
    about = {
        "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{kind}/v6.json",
        "generated_at": "2026-01-15T20:10:00Z",
        "invocation_id": run_id,
    }
    return {"metadata": about | (metadata or {}), **content}


def node(kind, **fields):
    return {"resource_type": kind, "database": "p", "schema": "d", "name": "n", **fields}


RESULT = {
    "unique_id": "model.shop.a",
    "status": "success",
    "timing": [{"started_at": "2026-01-15T20:09:30Z", "completed_at": "2026-01-15T20:09:40Z"}],
    "adapter_response": {"rows_affected": 4, "job_id": "j", "location": "US"},
}
RESULTS = artifact("run-results", results=[RESULT], elapsed_time=60, args={"target": "prod"})
NODES = {"model.shop.a": node("model")}
MANIFEST = artifact("manifest", metadata={"project_name": "shop"}, nodes=NODES)


def test_a_target_folder_lands_its_artifacts_with_one_note(workspace):
    workspace.write("target/manifest.json", MANIFEST)
    workspace.write("target/run_results.json", RESULTS)
    workspace.write("target/sources.json", artifact("sources", results=[]))
    for number in range(30):
        workspace.write(f"target/run/{number}.sql", "select\n job_id, creation_time,\n a, b from t")
    said = workspace.run("ingest", "target", "--environment", "dev").stderr
    assert said.count("Passed over") == 1
    assert "29 more: not an input" in said
    [run], [result], [model] = map(workspace.stored, ["raw_runs", "raw_node_runs", "raw_nodes"])
    assert run["start_time"] == datetime.fromisoformat("2026-01-15 20:09")
    assert (run["project_name"], model["environment"]) == ("shop", "prod")
    assert (result["job_id"], result["job_location"], result["row_count"]) == ("j", "us", 4)


def test_compiling_is_no_run_and_a_broken_artifact_is_refused(workspace):
    started = {"invocation_started_at": "2026-01-15T20:00:00Z"}
    workspace.write("all/a", RESULTS | {"args": {"which": "generate"}})
    workspace.write("all/b", json.dumps(MANIFEST)[:-9])
    workspace.write("all/c", RESULTS | {"results": [{"status": "success"}]})
    workspace.write("all/d", artifact("run-results", "r2", started, results=[]))
    said = workspace.run("ingest", "all", "--environment", "dev", expect=2).stderr
    assert "`dbt docs generate`, which is not a run" in said
    assert "b: is truncated" in said
    assert "c: is a dbt artifact that lacks the key 'unique_id'" in said
    [run] = workspace.stored("raw_runs")
    assert (run["run_id"], run["environment"], run["start_time"].minute) == ("r2", "dev", 0)


def test_a_node_has_a_table_only_if_it_builds_or_declares_one():
    nodes = {
        "model": node("model", alias="alias"),
        "ephemeral": node("model", config={"materialized": "ephemeral"}),
        "test": node("test"),
        "stored": node("test", config={"store_failures": True}),
        "hook": node("operation"),
    }
    rows = node_rows({"nodes": nodes, "sources": {"source": node("source", identifier="raw")}})
    assert [row["table_name"] for row in rows] == [
        "p.d.alias",
        None,
        None,
        "p.d.n",
        None,
        "p.d.raw",
    ]


def test_owners_and_the_tested_end_of_a_relationship():
    ends = {"nodes": ["model.s.customers", "model.s.orders"]}
    nodes = {
        "grouped": node("model", group="fin"),
        "own": node("model", group="fin", config={"meta": {"team": "ops", "owner": "on-call"}}),
        "test": node("test", depends_on=ends, file_key_name="models.orders"),
    }
    groups = {"group.s.fin": {"name": "fin", "owner": {"email": "fin@example.com"}}}
    grouped, own, test = node_rows({"nodes": nodes, "groups": groups})
    assert (grouped["declared_team"], grouped["owner"]) == ("fin", "fin@example.com")
    assert (own["declared_team"], own["owner"]) == ("ops", "on-call")
    assert test["tested_node_id"] == "model.s.orders"
