"""dbt's run_results.json, as a row of raw_runs and rows of raw_node_runs."""

from datetime import UTC, datetime, timedelta
from typing import Any

from runner.sources.dbt.manifest import Json


def moment(text: str) -> datetime:
    """dbt's times are in UTC, whether or not they say so."""
    parsed = datetime.fromisoformat(text)
    return parsed.astimezone(UTC).replace(tzinfo=None) if parsed.tzinfo else parsed


def run_rows(document: Json) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    metadata = document["metadata"]
    results = [_result_row(result) for result in document["results"]]
    ended = moment(metadata["generated_at"])
    if started := metadata.get("invocation_started_at"):
        began = moment(started)
    else:
        elapsed = timedelta(seconds=float(document.get("elapsed_time") or 0))
        began = min([ended - elapsed, *filter(None, (row["start_time"] for row in results))])
    run = {
        "start_time": began,
        "end_time": ended,
        "command": (document.get("args") or {}).get("which"),
        "tool_version": metadata.get("dbt_version"),
        "action_count": len(results),
    }
    return run, [row | {"run_start_time": began} for row in results]


def _result_row(result: Json) -> dict[str, Any]:
    response = result.get("adapter_response") or {}
    timing = result.get("timing") or []
    starts, ends = (
        [moment(step[key]) for step in timing if step.get(key)]
        for key in ("started_at", "completed_at")
    )
    seconds, message = result.get("execution_time"), result.get("message")
    # Adapters report -1 where they do not know.
    rows = int(-1 if response.get("rows_affected") is None else response["rows_affected"])
    return {
        "node_id": result["unique_id"],
        "status": result["status"],
        "start_time": min(starts, default=None),
        "end_time": max(ends, default=None),
        "duration_seconds": None if seconds is None else float(seconds),
        "row_count": rows if rows >= 0 else None,
        "message": None if message in (None, "") else str(message),
        "job_id": response.get("job_id") or None,
        "job_project_id": response.get("project_id") or None,
        "job_location": (response.get("location") or "").lower() or None,
    }
