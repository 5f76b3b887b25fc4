"""Synthetic inputs in Google's and dbt's own shapes. A test gives only the fields that matter."""

import json
from datetime import datetime, timedelta

TIB = 2**40
SLOT_HOUR = 3_600_000
NOON = "2026-01-15T20:00:00Z"


def later(moment, **duration):
    return (datetime.fromisoformat(moment) + timedelta(**duration)).strftime("%Y-%m-%dT%H:%M:%SZ")


def table(name):
    return dict(zip(["project_id", "dataset_id", "table_id"], name.split("."), strict=True))


def job(job_id, at=NOON, labels=None, reads=(), writes=None, error=None, shape=None, **fields):
    """A JOBS row: a finished one-minute query of 1 TiB in `us`, so 6.25 USD."""
    return {
        "project_id": "shop",
        "location": "US",
        "job_id": job_id,
        "parent_job_id": None,
        "creation_time": at,
        "start_time": at,
        "end_time": later(at, minutes=1),
        "state": "DONE",
        "job_type": "QUERY",
        "statement_type": "SELECT",
        "user_email": "etl@example.com",
        "query": "select 1",
        "cache_hit": False,
        "total_bytes_processed": TIB,
        "total_bytes_billed": TIB,
        "total_slot_ms": SLOT_HOUR,
        "labels": [{"key": key, "value": value} for key, value in (labels or {}).items()],
        "referenced_tables": [table(name) for name in reads],
        "destination_table": table(writes) if writes else None,
        "error_result": {"reason": "invalidQuery", "message": error} if error else None,
        "query_info": {"query_hashes": {"normalized_literals": shape}} if shape else None,
        **fields,
    }


def running(row):
    """The same job, as JOBS showed it before it ended."""
    return row | {"state": "RUNNING", "end_time": None, "total_bytes_billed": None}


def dbt_comment(node_id, target="prod", version="1.11.2"):
    marks = {"app": "dbt", "dbt_version": version, "target_name": target, "node_id": node_id}
    return f"/* {json.dumps(marks)} */"


def dbt_job(job_id, node_id, run_id, sql="select 1", target="prod", **fields):
    labels = {"dbt_invocation_id": run_id} | fields.pop("labels", {})
    return job(job_id, query=f"{dbt_comment(node_id, target)}\n{sql}", labels=labels, **fields)


def node(node_id, table_name=None, meta=None, parents=(), materialized="table", **fields):
    """A node of a manifest."""
    kind, package, name = node_id.split(".")[:3]
    database, schema, alias = (table_name or f"shop.marts.{name}").split(".")
    return {
        "unique_id": node_id,
        "resource_type": kind,
        "package_name": package,
        "name": name,
        "database": database,
        "schema": schema,
        "alias": alias,
        "relation_name": None if kind == "test" else f"`{database}`.`{schema}`.`{alias}`",
        "config": {"materialized": "test" if kind == "test" else materialized, "meta": meta or {}},
        "meta": meta or {},
        "depends_on": {"nodes": list(parents)},
        "attached_node": parents[0] if kind == "test" and parents else None,
        **fields,
    }


def _metadata(schema, run_id, at):
    return {
        "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{schema}.json",
        "dbt_version": "1.11.2",
        "generated_at": at,
        "invocation_id": run_id,
        "project_name": "shop",
    }


def manifest(nodes, run_id="parse", at=NOON):
    by_id = {entry["unique_id"]: entry for entry in nodes}
    return {"metadata": _metadata("manifest/v12", run_id, at), "nodes": by_id, "sources": {}}


def result(node_id, status="success", job_id=None, at=NOON, message=None, rows=None):
    timing = {"name": "execute", "started_at": at, "completed_at": later(at, minutes=1)}
    response = {"job_id": job_id, "rows_affected": rows}
    return {
        "unique_id": node_id,
        "status": status,
        "timing": [] if status == "skipped" else [timing],
        "execution_time": 0 if status == "skipped" else 60,
        "adapter_response": {key: value for key, value in response.items() if value is not None},
        "message": message,
    }


def run_results(run_id, results, at=NOON, target=None):
    return {
        "metadata": _metadata("run-results/v6", run_id, later(at, minutes=10)),
        "results": results,
        "elapsed_time": 600,
        "args": {"which": "build", "target": target},
    }


def task(index, name, job_id, at=NOON, run_id="logged", **fields):
    """A logger's row for the end of a one-minute task."""
    return {
        "id": f"{run_id}-{index}",
        "job_id": job_id,
        "run_id": run_id,
        "task_index": index,
        "task_name": name,
        "task_description": f"Step {name}",
        "action": "end",
        "start_time": at,
        "end_time": later(at, minutes=1),
        "duration_seconds": 60,
        "row_count": 10,
        "comments": "for private@example.com",
        "created_timestamp": later(at, minutes=1),
    } | fields
