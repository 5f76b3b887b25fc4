"""The regional INFORMATION_SCHEMA views, with their documented columns and rows from tests."""

from collections import defaultdict

from support.bigquery import engine
from support.bigquery.catalog import Table
from support.bigquery.errors import Rejected


def _typed(type_, names):
    return ", ".join(f"{name} {type_}" for name in names.split())


_TABLE = f"struct<{_typed('string', 'project_id dataset_id table_id')}>"
_LABELS = "labels array<struct<key string, value string>>"
_TABLE_KEY = _typed("string", "table_catalog table_schema table_name")
_OPTION = _typed("string", "option_name option_type option_value")
_STAGE_NUMBERS = """id start_ms end_ms slot_ms records_read records_written parallel_inputs
    completed_parallel_inputs shuffle_output_bytes shuffle_output_bytes_spilled"""
_DML = f"""dml_statistics struct<
    {_typed("int64", "inserted_row_count deleted_row_count updated_row_count")}>"""
_JOBS = f"""
    creation_time timestamp, project_id string, project_number int64,
    {_typed("string", "user_email principal_subject job_id job_type statement_type priority")},
    start_time timestamp, end_time timestamp,
    {_typed("string", "state reservation_id edition parent_job_id transaction_id query_dialect")},
    {_typed("int64", "total_bytes_processed total_bytes_billed total_slot_ms transferred_bytes")},
    total_services_sku_slot_ms int64, total_modified_partitions int64,
    cache_hit bool, continuous bool, reservation_group_path array<string>, {_LABELS},
    error_result struct<{_typed("string", "reason location debug_info message")}>,
    destination_table {_TABLE}, referenced_tables array<{_TABLE}>,
    session_info struct<session_id string>, job_creation_reason struct<code string>,
    continuous_query_info struct<output_watermark timestamp>,
    query_info struct<resource_warning string, query_hashes struct<normalized_literals string>,
        performance_insights struct<avg_previous_execution_ms int64>>,
    job_stages array<struct<name string, status string, {_typed("int64", _STAGE_NUMBERS)},
        input_stages array<int64>, steps array<struct<kind string, substeps array<string>>>>>,
    timeline array<struct<{_typed("int64", "elapsed_ms total_slot_ms pending_units")},
        {_typed("int64", "completed_units active_units estimated_runnable_units")}>>,
    bi_engine_statistics struct<bi_engine_mode string, acceleration_mode string,
        bi_engine_reasons array<struct<code string, message string>>>
"""
_AGES = ("total", "active", "long_term")
_SIZES = [f"{age}_{model}" for age in _AGES for model in ("logical", "physical")]

VIEWS = {
    "JOBS": f"{_JOBS}, query string, {_DML}",
    "JOBS_BY_PROJECT": f"{_JOBS}, query string, {_DML}",
    "JOBS_BY_USER": f"{_JOBS}, query string, {_DML}",
    # Google's pages disagree on whether this one has dml_statistics, so nothing may rely on it.
    "JOBS_BY_FOLDER": f"{_JOBS}, folder_numbers array<int64>",
    "JOBS_BY_ORGANIZATION": _JOBS,
    "RESERVATIONS_TIMELINE": f"""
        period_start timestamp, project_id string, project_number int64, {_LABELS},
        {_typed("string", "reservation_id reservation_name edition scaling_mode")},
        {_typed("int64", "slot_capacity slots_assigned slots_max_assigned max_slots")},
        period_autoscale_slot_seconds int64, ignore_idle_slots bool, is_creation_region bool,
        autoscale struct<current_slots int64, max_slots int64>,
        per_second_details array<struct<start_time timestamp,
            {_typed("int64", "autoscale_current_slots slots_assigned borrowed_slots lent_slots")}>>
    """,
    "CAPACITY_COMMITMENT_CHANGES": f"""
        {_typed("timestamp", "change_timestamp commitment_start_time commitment_end_time")},
        {_typed("string", "project_id capacity_commitment_id commitment_plan renewal_plan")},
        {_typed("string", "state action edition user_email")},
        project_number int64, slot_count int64, is_flat_rate bool
    """,
    "TABLE_STORAGE": f"""
        project_id string, project_number int64, {_TABLE_KEY}, table_type string, deleted bool,
        creation_time timestamp, storage_last_modified_time timestamp,
        total_rows int64, total_partitions int64,
        {", ".join(f"{size}_bytes int64" for size in _SIZES)},
        {_typed("int64", "current_physical_bytes time_travel_physical_bytes")},
        fail_safe_physical_bytes int64
    """,
    "TABLE_STORAGE_USAGE_TIMELINE": f"""
        usage_date date, project_id string, project_number int64, {_TABLE_KEY},
        {", ".join(f"billable_{size}_usage int64" for size in _SIZES)}
    """,
    "SCHEMATA_OPTIONS": f"catalog_name string, schema_name string, {_OPTION}",
    "TABLES": f"""
        {_TABLE_KEY}, table_type string, creation_time timestamp, ddl string,
        {_typed("string", "base_table_catalog base_table_schema base_table_name")}
    """,
    "TABLE_OPTIONS": f"{_TABLE_KEY}, {_OPTION}",
    "COLUMN_FIELD_PATHS": f"""
        {_TABLE_KEY}, {_typed("string", "column_name field_path data_type description")},
        policy_tags array<string>
    """,
}
_PARTITION_COLUMNS = {
    "RESERVATIONS_TIMELINE": "period_start",
    "TABLE_STORAGE_USAGE_TIMELINE": "usage_date",
    **{view: "creation_time" for view in VIEWS if view.startswith("JOBS")},
}


class InformationSchema:
    def __init__(self, user):
        self._user = user
        self._jobs = defaultdict(dict)
        self._rows = {}
        self._tables = {}

    def add_job(self, project, location, job):
        self._jobs[location.lower()][project, job["job_id"]] = job | {"project_id": project}
        self._tables.clear()

    def set_rows(self, project, location, view, rows):
        columns = engine.columns_of(VIEWS[view])
        if unknown := {key for row in rows for key in row} - set(columns):
            raise ValueError(f"{view} has no column {sorted(unknown)}")
        self._rows[project, location.lower(), view] = rows
        self._tables.clear()

    def table(self, project, location, view):
        if view not in VIEWS:
            raise Rejected(f"INFORMATION_SCHEMA.{view} is not a view that this server knows")
        name = f"{project}.region-{location}.INFORMATION_SCHEMA.{view}"
        if name not in self._tables:
            columns = engine.columns_of(VIEWS[view])
            rows = engine.to_rows(columns, self._records(project, location, view))
            self._tables[name] = Table(
                name, columns, rows, partition_column=_PARTITION_COLUMNS.get(view)
            )
        return self._tables[name]

    def _records(self, project, location, view):
        if not view.startswith("JOBS"):
            return self._rows.get((project, location, view), [])
        jobs = self._jobs[location].values()
        if view not in ("JOBS_BY_FOLDER", "JOBS_BY_ORGANIZATION"):
            jobs = [job for job in jobs if job["project_id"] == project]
        if view == "JOBS_BY_USER":
            jobs = [job for job in jobs if job.get("user_email") == self._user]
        return jobs
