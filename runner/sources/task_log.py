"""Rows of a JavaScript logger's table. macros/rules/tasks.sql says what they mean."""

from runner.sources.tabular.kind import Field, Kind
from runner.sources.tabular.values import refuse

_NO_NAME = refuse("'a row has no task_name'")
_NO_TIME = refuse("'a row has no start_time, end_time or created_timestamp'")

TASK_LOG = Kind(
    name="a task log",
    table="raw_node_runs",
    identified_by="task_name + run_id + job_id | task_name + task_index",
    required=["run_id", "job_id", "start_time | logged_at"],
    in_every_row=["run_id"],
    # `comments` may hold people's data, so it is never read.
    fields={
        "run_id": Field("string"),
        "job_id": Field("string"),
        "task_index": Field("count"),
        "task_name": Field("string"),
        "description": Field("string", "task_description"),
        "status": Field("string", "action"),
        "start_time": Field("timestamp"),
        "end_time": Field("timestamp"),
        "duration_seconds": Field("float64"),
        "row_count": Field("count"),
        "logged_at": Field("timestamp", "created_timestamp"),
    },
    derived={
        "tool": "'dataform'",
        "node_id": f"'task:' || coalesce(task_name, {_NO_NAME})",
        "run_start_time": f"""min(coalesce(start_time, end_time, logged_at, {_NO_TIME}))
            over (partition by run_id)""",
    },
)
