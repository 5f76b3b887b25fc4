"""The company's manifest.json and run_results.json files."""

import json
from pathlib import Path
from typing import Any

from runner.demo import sql
from runner.demo.company import Company
from runner.demo.recent_runs import Job, Run, iso
from runner.demo.tables import DBT_PROJECT, Node
from runner.demo.work import DBT_VERSIONS

Document = dict[str, Any]


def write_dbt_artifacts(folder: Path, company: Company, runs: list[Run]) -> None:
    for run in runs:
        results = {
            "metadata": _metadata("run-results/v6", company, run),
            "results": [_result(node, run.jobs.get(node.node_id)) for node in run.nodes],
            "elapsed_time": (run.end_time - run.start_time).total_seconds(),
            "args": {
                "which": "build",
                "target": "prod",
                "select": [f"tag:{run.nodes[0].team.name}"],
            },
        }
        (folder / run.run_id).mkdir(parents=True)
        (folder / run.run_id / "run_results.json").write_text(json.dumps(results))

    nodes = [node for node in company.nodes if node.team.tool == "dbt"]
    manifest = {
        "metadata": _metadata("manifest/v12", company, runs[-1])
        | {"project_name": DBT_PROJECT, "adapter_type": "bigquery"},
        "nodes": {node.node_id: _node(node) for node in nodes if node.kind != "source"},
        "sources": {node.node_id: _source(node) for node in nodes if node.kind == "source"},
        "parent_map": {node.node_id: _parent_ids(node) for node in nodes},
        **{section: {} for section in ("macros", "docs", "exposures", "groups", "disabled")},
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))


def _metadata(schema: str, company: Company, run: Run) -> Document:
    return {
        "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{schema}.json",
        "dbt_version": DBT_VERSIONS[run.day >= company.dbt_upgrade_day],
        "generated_at": iso(run.end_time),
        "invocation_id": run.run_id,
        "invocation_started_at": iso(run.start_time),
        "env": {},
    }


def _result(node: Node, job: Job | None) -> Document:
    result: Document = {
        "unique_id": node.node_id,
        "status": "skipped",
        "timing": [],
        "thread_id": "Thread-1 (worker)",
        "execution_time": 0,
        "adapter_response": {},
        "message": None,
        "failures": None,
    }
    if job is None:
        return result
    began, ended = job["start_time"], job["end_time"]
    result["timing"] = [{"name": "execute", "started_at": iso(began), "completed_at": iso(ended)}]
    result["execution_time"] = (ended - began).total_seconds()
    if error := job["error_result"]:
        message = f"Database Error in {_short_name(node)} ({_path(node)})\n  {error['message']}"
        return result | {"status": "error", "message": message}
    code = job["statement_type"].removesuffix("_AS_SELECT").replace("_", " ")
    message = f"{code} ({job['total_bytes_processed'] / 2**30:.1f} GiB processed)"
    result["adapter_response"] = {
        "_message": message,
        "code": code,
        "bytes_processed": job["total_bytes_processed"],
        "bytes_billed": job["total_bytes_billed"],
        "slot_ms": job["total_slot_ms"] or 0,
        **{key: job[key] for key in ("location", "project_id", "job_id")},
    }
    if node.kind == "table":
        result["adapter_response"]["rows_affected"] = job["row_count"]
    if node.kind == "test":
        return result | {"status": "pass", "failures": 0}
    return result | {"status": "success", "message": message}


def _short_name(node: Node) -> str:
    """A test's id ends in a hash that its name lacks."""
    return node.name.partition(".")[0]


def _parent_ids(node: Node) -> list[str]:
    return [parent.node_id for parent in node.parents]


def _path(node: Node) -> str:
    file = "schema.yml" if node.kind in ("test", "source") else f"{node.name}.sql"
    return f"models/{node.team.name}/{file}"


def _described(node: Node) -> Document:
    return {
        "unique_id": node.node_id,
        "name": _short_name(node),
        "package_name": DBT_PROJECT,
        "database": node.team.project,
        "schema": node.dataset,
        "relation_name": node.quoted,
        "original_file_path": _path(node),
        "fqn": [DBT_PROJECT, node.team.name, _short_name(node)],
        "description": node.description,
        "tags": [node.team.name],
        "meta": {
            "team": node.team.name,
            "owner": node.team.person("data-owner"),
            "support_channel": f"#{node.team.name}-data",
            "refresh": node.refresh,
        },
        "columns": {column.name: vars(column) for column in node.columns},
    }


def _source(node: Node) -> Document:
    named = {"resource_type": "source", "source_name": node.dataset, "identifier": node.name}
    return _described(node) | named | {"config": {"enabled": True}}


def _node(node: Node) -> Document:
    entry = _described(node) | {
        "resource_type": "model",
        "alias": _short_name(node),
        "config": {"enabled": True, "materialized": node.kind},
        "depends_on": {"macros": [], "nodes": _parent_ids(node)},
        "language": "sql",
        "compiled_code": sql.filled(node.sql),
    }
    if node.kind == "test":
        check, column = node.checks
        return entry | {
            "resource_type": "test",
            "relation_name": None,
            "meta": {},
            "attached_node": node.parents[0].node_id,
            "column_name": column,
            "test_metadata": {"name": check, "kwargs": {"column_name": column}},
        }
    entry["config"]["meta"] = entry["meta"]
    if node.kind != "view":
        entry["config"]["partition_by"] = {"field": node.date, "data_type": "date"}
        entry["config"]["cluster_by"] = ["customer_id"]
    if node.kind == "incremental":
        entry["config"] |= {"incremental_strategy": "merge", "unique_key": node.key}
    return entry
