{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    copies as (
        select
            *,
            row_number() over (
                partition by tool, run_id order by {{ bq_ledger.progress_of("status") }}, loaded_at
            ) as precedence
        from {{ bq_ledger.stored("raw_runs") }}
    ),

    landed as (
        select
            tool,
            run_id,
            {% for column in ["environment", "project_name", "status", "command", "tool_version"] -%}
                {{ bq_ledger.last_known(column, "precedence") }} as {{ column }},
            {% endfor -%}
            min(start_time) as start_time,
            max(end_time) as end_time,
            min(data_date) as run_date
        from copies
        group by tool, run_id
    ),

    seen as (
        select
            tool,
            run_id,
            max(environment) as environment,
            max(tool_version) as tool_version,
            max(user_email) as user_email,
            coalesce(min(task_start_time), min(start_time)) as start_time,
            coalesce(max(task_end_time), max(end_time)) as end_time,
            min(run_day) as first_date,
            max(run_day) as last_date,
            coalesce(max(node_count), max(job_node_count)) as node_count,
            max(failed_node_count) as failed_node_count,
            {{ bq_ledger.total("job_count") }} as job_count,
            {{ bq_ledger.total("total_bytes_billed") }} as total_bytes_billed,
            {{ bq_ledger.total("total_slot_ms") }} as total_slot_ms,
            sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_int_run_days") }}
        group by tool, run_id
    ),

    runs as (
        select
            tool,
            run_id,
            coalesce(landed.environment, seen.environment) as environment,
            landed.project_name,
            landed.command,
            coalesce(landed.tool_version, seen.tool_version) as tool_version,
            seen.user_email,
            case
                when landed.status is not null
                then landed.status
                when seen.failed_node_count > 0
                then 'FAILED'
                when tool = 'dbt' and landed.run_date is not null
                then 'SUCCEEDED'
                else 'UNKNOWN'
            end as status,
            coalesce(seen.first_date, landed.run_date) as run_date,
            coalesce(seen.last_date, landed.run_date) as last_date,
            coalesce(landed.start_time, seen.start_time) as start_time,
            case when landed.run_date is null then seen.end_time else landed.end_time end as end_time,
            coalesce(seen.node_count, 0) as node_count,
            seen.failed_node_count,
            coalesce(seen.job_count, 0) as job_count,
            coalesce(seen.total_bytes_billed, 0) as total_bytes_billed,
            coalesce(seen.total_slot_ms, 0) as total_slot_ms,
            coalesce(seen.cost_usd, 0) as cost_usd
        from landed
        full join seen using (tool, run_id)
    )

select *, {{ bq_ledger.seconds_between("start_time", "end_time") }} as duration_seconds
from runs
