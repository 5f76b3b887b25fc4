"""Exported rows of INFORMATION_SCHEMA.JOBS."""

from runner.sources.tabular.kind import LOCATION, Caveat, Field, Kind, Records, plain_location

LABELS = Records({"key": "string", "value": "string"}, plain=(r"[,;\n]", r"^([^=:]+)[=:](.*)$"))
ANY_TIME = "creation_time | start_time | end_time"
IN_EVERY_JOB = ["job_id", ANY_TIME, "project_id", "location"]

_DOTTED_NAME = r"^(.+)[.:]([^.:]+)\.([^.:]+)$"
_QUALIFIED_ID = r"^(.+):([\w-]+)\.([\w-]+)$"


def _from_qualified_id(column: str, group: int) -> str:
    """A part of `project:location.id`, as the console shows a job's id."""
    part = f"regexp_extract({column}, '{_QUALIFIED_ID}', {group})"
    return f"case when contains({column}, ':') then nullif({part}, '') end"


def derived_job_columns(table: str, stage_records: str) -> dict[str, str]:
    """What JOBS rows and REST resources work out alike. The arguments are SQL over an `item`."""
    tables = f"list_transform(referenced_tables, lambda item: {table})"
    once_each = "list_filter(names, lambda name, place: list_position(names, name) = place)"
    output_stages = "list_filter(stages, lambda item: ends_with(item.name, 'Output'))"
    return {
        "job_id": f"coalesce({_from_qualified_id('job_id', 3)}, job_id)",
        "parent_job_id": f"coalesce({_from_qualified_id('parent_job_id', 3)}, parent_job_id)",
        "project_id": f"lower(coalesce(project_id, {_from_qualified_id('job_id', 1)}))",
        "location": plain_location(f"coalesce(location, {_from_qualified_id('job_id', 2)})"),
        "labels": """case when len(labels) > 0 then array_to_string(
            list_transform(labels, lambda item: concat(item.key, '=', item.value)), chr(10)) end""",
        "referenced_tables": f"""case when len(referenced_tables) > 0 then array_to_string(
            list_transform([{tables}], lambda names: {once_each})[1], ',') end""",
        "destination_table": """
            destination_project || '.' || destination_dataset || '.' || destination_name""",
        "output_row_count": f"list_transform({output_stages}, lambda item: {stage_records})[-1]",
    }


_SHARED = derived_job_columns(
    "concat_ws('.', item.project_id, item.dataset_id, item.table_id)", "item.records_written"
)

JOBS = Kind(
    name="jobs",
    table="raw_jobs",
    identified_by="total_bytes_billed | total_slot_ms | job_id + creation_time | job_id + end_time",
    # The ledger's own table of jobs has been priced already, with its scripts' usage zeroed.
    ruled_out_by=["is_estimate"],
    required=["job_id", ANY_TIME, "total_bytes_billed | total_slot_ms + reservation_id"],
    in_every_row=IN_EVERY_JOB,
    fields={
        "project_id": Field("string"),
        "location": LOCATION,
        "job_id": Field("string"),
        "parent_job_id": Field("string"),
        "creation_time": Field("timestamp"),
        "start_time": Field("timestamp"),
        "end_time": Field("timestamp"),
        "state": Field("string"),
        # With no type, a query whose bytes are hidden would pass as free background work.
        "job_type": Field("string", if_absent="if(statement_type is null, null, 'QUERY')"),
        "statement_type": Field("string"),
        "user_email": Field("string"),
        "cache_hit": Field("boolean"),
        "total_bytes_processed": Field("count"),
        "total_bytes_billed": Field("count"),
        "total_slot_ms": Field("count"),
        "reservation_id": Field("string"),
        "edition": Field("string"),
        "transaction_id": Field("string"),
        "labels": Field(LABELS),
        "referenced_tables": Field(
            Records(
                {"project_id": "string", "dataset_id": "string", "table_id": "string"},
                plain=(r"[,;\n]", _DOTTED_NAME),
            )
        ),
        "destination_table": Field("string"),
        "destination_project": Field("string", "destination_table.project_id"),
        "destination_dataset": Field("string", "destination_table.dataset_id"),
        "destination_name": Field("string", "destination_table.table_id"),
        **{
            name: Field("count", f"dml_statistics.{name}", name)
            for name in ("inserted_row_count", "updated_row_count", "deleted_row_count")
        },
        "stages": Field(Records({"name": "string", "records_written": "count"}), "job_stages"),
        "error_reason": Field("string", "error_result.reason", "error_reason"),
        "error_message": Field("verbatim", "error_result.message", "error_message"),
        "query_hash": Field(
            "string",
            "query_info.query_hashes.normalized_literals",
            "normalized_literals",
            "query_hash",
        ),
        "query": Field("verbatim"),
    },
    derived={
        **_SHARED,
        **{name: f"upper({name})" for name in ("state", "job_type", "statement_type", "edition")},
        "destination_table": f"""coalesce({_SHARED["destination_table"]},
            case when not contains(destination_table, '{{') then
            regexp_replace(destination_table, '{_DOTTED_NAME}', '\\1.\\2.\\3') end)""",
    },
    caveats=[
        Caveat(["statement_type", "parent_job_id"], "scripts count twice, with their statements"),
        Caveat(["parent_job_id"], "a script cannot be matched to its statements, so both count"),
        Caveat(["reservation_id"], "jobs that ran in a reservation are priced on demand"),
        Caveat(["total_bytes_billed"], "on-demand jobs have no cost"),
        Caveat(["job_type", "statement_type"], "a query with hidden bytes counts as free"),
        Caveat(["error_reason"], "failed jobs look successful"),
    ],
)
