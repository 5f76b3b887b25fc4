"""Job resources of the REST API, as `bq show --format=json -j` and jobs.list give them."""

from runner.sources.jobs import IN_EVERY_JOB, LABELS, derived_job_columns
from runner.sources.tabular.kind import Field, Kind, Records


def _destination(member: str) -> Field:
    tables = [f"configuration.{job}.destinationTable" for job in ("query", "load", "copy")]
    tables.append("statistics.query.ddlTargetTable")
    return Field("string", *(f"{table}.{member}" for table in tables))


def _total(name: str) -> Field:
    return Field("count", f"statistics.query.{name}", f"statistics.{name}")


_TYPES = ("query", "load", "extract", "copy")

REST_JOBS = Kind(
    name="REST jobs",
    table="raw_jobs",
    page_key="jobs",
    identified_by="job_id",
    required=["creation_time"],
    in_every_row=IN_EVERY_JOB,
    fields={
        "project_id": Field("string", "jobReference.projectId"),
        "location": Field("string", "jobReference.location"),
        "job_id": Field("string", "jobReference.jobId"),
        "parent_job_id": Field("string", "statistics.parentJobId"),
        "creation_time": Field("timestamp", "statistics.creationTime"),
        "start_time": Field("timestamp", "statistics.startTime"),
        "end_time": Field("timestamp", "statistics.endTime"),
        "state": Field("string", "status.state", "state"),
        "job_type": Field("string", "configuration.jobType"),
        **{
            f"is_{job}": Field("present", f"statistics.{job}", f"configuration.{job}")
            for job in _TYPES
        },
        "statement_type": Field("string", "statistics.query.statementType"),
        "user_email": Field("string"),
        "cache_hit": Field("boolean", "statistics.query.cacheHit"),
        "total_bytes_processed": _total("totalBytesProcessed"),
        "total_bytes_billed": Field("count", "statistics.query.totalBytesBilled"),
        "total_slot_ms": _total("totalSlotMs"),
        "reservation_id": Field("string", "statistics.reservation_id", "statistics.reservationId"),
        "edition": Field("string", "statistics.edition"),
        "transaction_id": Field("string", "statistics.transactionInfo.transactionId"),
        "labels": Field(LABELS, "configuration.labels"),
        "referenced_tables": Field(
            Records({"projectId": "string", "datasetId": "string", "tableId": "string"}),
            "statistics.query.referencedTables",
        ),
        "destination_project": _destination("projectId"),
        "destination_dataset": _destination("datasetId"),
        "destination_name": _destination("tableId"),
        "inserted_row_count": Field("count", "statistics.query.dmlStats.insertedRowCount"),
        "updated_row_count": Field("count", "statistics.query.dmlStats.updatedRowCount"),
        "deleted_row_count": Field("count", "statistics.query.dmlStats.deletedRowCount"),
        "stages": Field(
            Records({"name": "string", "recordsWritten": "count"}), "statistics.query.queryPlan"
        ),
        "error_reason": Field("string", "status.errorResult.reason", "errorResult.reason"),
        "error_message": Field("verbatim", "status.errorResult.message", "errorResult.message"),
        "query": Field("verbatim", "configuration.query.query"),
    },
    derived={
        **derived_job_columns(
            "concat_ws('.', item.projectId, item.datasetId, item.tableId)", "item.recordsWritten"
        ),
        # The minimal projection has no configuration, so there the statistics tell the type.
        "job_type": "coalesce(nullif(job_type, 'UNKNOWN'), case "
        + " ".join(f"when is_{job} then '{job.upper()}'" for job in _TYPES)
        + " end)",
        "reservation_id": "nullif(reservation_id, 'unreserved')",
        "edition": "nullif(edition, 'RESERVATION_EDITION_UNSPECIFIED')",
    },
)
