{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}
{%- set in_history = "billing_date between %s and %s and %s" % (window.history_date, window.last_date, window.is_long_enough) %}
{%- set run_count = "count(distinct case when not is_wasted then coalesce(run_id, parent_job_id, job_id) end)" %}

with
    jobs as (
        select
            *,
            {{ bq_ledger.work_columns() }},
            statement_type in ('MERGE', 'INSERT', 'UPDATE', 'DELETE') as is_dml,
            -- A temporary table on the way to the real one; null where no table is written.
            {{ bq_ledger.matches("destination_table", "_(?:dbt|df)_te?mp") }} as is_staging
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where {{ in_history }} and pricing_model not in ('script', 'unfinished') and cache_hit is not true
    ),

    failed_jobs as (
        select project_id, location, job_id, run_id, node_id, end_time
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where {{ in_history }} and is_error
    ),

    failed_scripts as (select project_id, location, job_id as parent_job_id from failed_jobs),

    failed_nodes as (select run_id, node_id, max(end_time) as failure_time from failed_jobs group by run_id, node_id),

    -- A failed job is free on demand, but the steps that led up to it were paid for.
    judged as (
        select
            jobs.*,
            jobs.is_error
            or failed_scripts.parent_job_id is not null
            or coalesce(jobs.end_time <= failed_nodes.failure_time, false) as is_wasted
        from jobs
        left join failed_scripts using (project_id, location, parent_job_id)
        left join failed_nodes using (run_id, node_id)
    )

select
    billing_date,
    {{ bq_ledger.days_between("billing_date", window.last_date) }} as days_ago,
    {{ window.days }} as window_days,
    subject,
    work_environment as environment,
    min(location) as location,
    max(tool_version) as tool_version,

    coalesce(sum(cost_usd), 0) as cost_usd,
    coalesce(sum(case when is_wasted then cost_usd end), 0) as wasted_usd,
    -- An account may run much besides what builds its table.
    coalesce(sum(case when coalesce(node_id, destination_table) is not null then cost_usd end), 0) as build_usd,
    {{ bq_ledger.count_if("is_error") }} as failure_count,
    max(error_reason) as error_reason,

    -- The rest describes the runs that succeeded.
    {{ run_count }} as run_count,
    least({{ run_count }}, {{ bq_ledger.count_if("not is_wasted and not is_staging") }}) as build_count,
    coalesce(sum(case when not is_wasted then cost_usd end), 0) as useful_usd,
    coalesce(sum(case when not is_wasted and pricing_model = 'capacity' then cost_usd end), 0) as capacity_usd,
    sum(case when not is_wasted then cast(coalesce(total_bytes_processed, total_bytes_billed) as float64) end) as bytes,
    sum(case when not is_wasted then total_slot_ms / 3600000 end) as slot_hours,
    sum(case when not is_wasted then duration_seconds end) as seconds,

    min(case when not is_wasted and not is_staging then destination_table end) as first_table,
    max(case when not is_wasted and not is_staging then destination_table end) as last_table,
    max(referenced_tables is not null) as lists_tables,
    coalesce(max(statement_type = 'CREATE_VIEW'), false) as is_view,
    coalesce(max(statement_type = 'CREATE_TABLE_AS_SELECT' and not is_staging and not is_wasted), false) as is_rebuilt,
    max(case when not is_wasted and not is_staging then output_row_count end) as table_rows,
    coalesce(max(is_dml or is_staging), false) as is_incremental,
    max(case when is_dml then query_shape end) as dml_shape,
    sum(
        case
            when not is_wasted
            then
                cast(
                    coalesce(inserted_row_count, 0)
                    + coalesce(updated_row_count, 0)
                    + coalesce(deleted_row_count, 0) as float64
                )
        end
    ) as changed_rows
from judged
group by billing_date, subject, work_environment
