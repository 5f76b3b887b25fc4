{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set bounds = bq_ledger.in_changed_runs("raw_node_runs", "data_date") %}

with
    -- A task that runs several times in a run is one node.
    tasks as (
        select
            run_id,
            node_id,
            min(task_index) as logged_index,
            max(description) as description,
            -- By name, FAILED comes before RUNNING and that before SUCCEEDED.
            min(status) as status,
            min(start_time) as start_time,
            max(end_time) as end_time,
            sum(duration_seconds) as duration_seconds,
            {{ bq_ledger.total("row_count") }} as row_count,
            max({{ bq_ledger.referenced_job_id() }}) as job_id
        from ({{ bq_ledger.logged_tasks(bounds) }}) as logged_tasks
        group by run_id, node_id
    ),

    task_claims as ({{ bq_ledger.task_claims(bounds) }}),

    costs as (
        select
            coalesce(job_task.run_id, script_task.run_id) as run_id,
            coalesce(job_task.node_id, script_task.node_id) as node_id,
            sum(jobs.cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }} as jobs {{ bq_ledger.join_task_claims() }}
        where {{ bq_ledger.in_changed_runs("ledger_jobs", "billing_date") }}
        group by 1, 2
    )

select 'dataform' as tool, tasks.*, coalesce(costs.cost_usd, 0) as task_cost_usd
from tasks
left join costs on tasks.run_id = costs.run_id and tasks.node_id = costs.node_id
