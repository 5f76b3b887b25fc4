{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "run_date", "cluster_by": ["node_id", "run_id"]},
    )
}}

{%- set teams = bq_ledger.stored_setting("teams") %}

with
    results as (
        {%- set shared = "tool, run_id, node_id, status, start_time, end_time, duration_seconds, row_count, job_id" %}
        select {{ shared }}, environment, message, null as logged_index, null as description, null as task_cost_usd
        from {{ ref("bq_ledger", "ledger_int_node_results") }}
        union all
        select {{ shared }}, null, null, logged_index, description, task_cost_usd
        from {{ ref("bq_ledger", "ledger_int_task_results") }}
    ),

    jobs as (select * from {{ ref("bq_ledger", "ledger_int_node_run_jobs") }}),

    node_runs as (
        select
            tool,
            run_id,
            node_id,
            coalesce(results.environment, jobs.environment) as environment,
            coalesce(results.status, 'unknown') as status,
            coalesce({{ bq_ledger.outcome_of("results.status") }}, jobs.outcome, 'unknown') as outcome,
            coalesce(results.start_time, jobs.start_time) as start_time,
            coalesce(results.end_time, jobs.end_time) as end_time,
            results.duration_seconds,
            coalesce(results.job_id, jobs.last_job_id) as job_id,
            -- A task's jobs include the logger's own inserts.
            case
                when {{ bq_ledger.is_logged_task() }}
                then results.row_count
                else coalesce(jobs.row_count, results.row_count)
            end as row_count,
            results.logged_index,
            results.description,
            results.task_cost_usd,
            results.message,
            jobs.error_message as job_error_message,
            jobs.team,
            coalesce(jobs.job_count, 0) as job_count,
            coalesce(jobs.total_bytes_billed, 0) as total_bytes_billed,
            coalesce(jobs.total_slot_ms, 0) as total_slot_ms,
            coalesce(jobs.cost_usd, 0) as cost_usd
        from results
        full join jobs using (tool, run_id, node_id)
    ),

    notes as (
        select *
        from {{ ref("bq_ledger", "ledger_int_node_notes") }}
        where {{ bq_ledger.up_to_changed_days("ledger_int_node_notes") }}
    )

select
    runs.run_date,
    tool,
    coalesce(node_runs.environment, runs.environment) as environment,
    run_id,
    node_id,
    row_number() over (
        partition by tool, run_id order by node_runs.start_time nulls last, node_runs.logged_index nulls last, node_id
    ) as task_index,
    coalesce(node_runs.description, notes.description) as description,
    coalesce(
        node_runs.team, {{ bq_ledger.owning_team(teams, "node_id", "notes.declared_team", "notes.table_name") }}
    ) as team,

    node_runs.status,
    node_runs.outcome,
    case
        when node_runs.outcome in ('failed', 'warned', 'cancelled')
        then coalesce({{ bq_ledger.mask_message("node_runs.message") }}, node_runs.job_error_message)
    end as error_message,
    node_runs.start_time,
    node_runs.end_time,
    coalesce(
        node_runs.duration_seconds, {{ bq_ledger.seconds_between("node_runs.start_time", "node_runs.end_time") }}
    ) as duration_seconds,

    node_runs.job_id,
    node_runs.job_count,
    node_runs.row_count,
    node_runs.total_bytes_billed,
    node_runs.total_slot_ms,
    node_runs.cost_usd,
    node_runs.task_cost_usd
from node_runs
inner join {{ ref("bq_ledger", "ledger_runs") }} as runs using (tool, run_id)
left join notes using (tool, node_id)
