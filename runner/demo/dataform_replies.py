"""The company's Dataform API replies, each with its `:query` reply merged in."""

import json
from pathlib import Path
from typing import Any

from runner.demo import sql
from runner.demo.company import Company
from runner.demo.recent_runs import Job, Run, iso
from runner.demo.tables import Node
from runner.demo.work import DATAFORM_REPOSITORY

Document = dict[str, Any]

_COMPILATION = f"{DATAFORM_REPOSITORY}/compilationResults/7c1d52e0-3b9a-4f68-9d24-5e8a0b6c1f37"
_RELATION_TYPES = {"view": "VIEW", "table": "TABLE", "incremental": "INCREMENTAL_TABLE"}


def write_dataform_replies(folder: Path, company: Company, runs: list[Run]) -> None:
    folder.mkdir()
    compilation = {
        "name": _COMPILATION,
        "releaseConfig": f"{DATAFORM_REPOSITORY}/releaseConfigs/production",
        "dataformCoreVersion": "3.0.35",
        "createTime": iso(runs[0].start_time),
        "compilationResultActions": [
            _compiled(node) for node in company.nodes if node.team.tool == "dataform"
        ],
    }
    (folder / "compilation.json").write_text(json.dumps(compilation))
    for run in runs:
        actions = [_action(node, run.jobs.get(node.node_id)) for node in run.nodes]
        has_failed = any(action["state"] == "FAILED" for action in actions)
        invocation = {
            "name": f"{DATAFORM_REPOSITORY}/workflowInvocations/{run.run_id}",
            "workflowConfig": f"{DATAFORM_REPOSITORY}/workflowConfigs/nightly",
            "resolvedCompilationResult": _COMPILATION,
            "state": "FAILED" if has_failed else "SUCCEEDED",
            "invocationTiming": {"startTime": iso(run.start_time), "endTime": iso(run.end_time)},
            "workflowInvocationActions": actions,
        }
        (folder / f"invocation-{run.run_id}.json").write_text(json.dumps(invocation))


def _target(node: Node) -> Document:
    return {"database": node.team.project, "schema": node.dataset, "name": node.name}


def _named(node: Node) -> Document:
    return {"target": _target(node), "canonicalTarget": _target(node)}


def _action(node: Node, job: Job | None) -> Document:
    action = _named(node) | {"bigqueryAction": {"sqlScript": sql.filled(node.sql)}}
    if job is None:
        return action | {"state": "SKIPPED"}
    action["bigqueryAction"]["jobId"] = job["job_id"]
    action["invocationTiming"] = {
        "startTime": iso(job["start_time"]),
        "endTime": iso(job["end_time"]),
    }
    if error := job["error_result"]:
        return action | {"state": "FAILED", "failureReason": error["message"]}
    return action | {"state": "SUCCEEDED"}


def _compiled(node: Node) -> Document:
    action = _named(node) | {"filePath": f"definitions/{node.dataset}/{node.name}.sqlx"}
    body: Document = {
        "relationDescriptor": {
            "description": node.description,
            "columns": [{"path": [c.name], "description": c.description} for c in node.columns],
            "bigqueryLabels": {
                "team": node.team.name,
                "owner": f"{node.team.name}-data-owner",
                "support_channel": f"{node.team.name}-data",
                "refresh": node.refresh.replace(" ", "-"),
            },
        }
    }
    if node.kind == "source":
        return action | {"declaration": body}
    body["dependencyTargets"] = list(map(_target, node.parents))
    body["selectQuery"] = sql.filled(node.sql)
    if node.kind == "test":
        return action | {"assertion": body | {"parentAction": _target(node.parents[0])}}
    body["relationType"] = _RELATION_TYPES[node.kind]
    if node.kind != "view":
        body |= {"partitionExpression": node.date, "clusterExpressions": ["customer_id"]}
    if node.kind == "incremental":
        body["incrementalTableConfig"] = {"uniqueKeyParts": [node.key]}
    return action | {"relation": body}
