{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "run_day"}) }}

{%- set result_days = bq_ledger.in_changed_days("raw_node_runs", "data_date") %}

with
    from_jobs as (
        select
            billing_date as run_day,
            tool,
            run_id,
            max(environment) as environment,
            max(tool_version) as tool_version,
            max(user_email) as user_email,
            min(coalesce(creation_time, start_time, end_time)) as start_time,
            max(end_time) as end_time,
            count(*) as job_count,
            count(distinct node_id) as job_node_count,
            sum(total_bytes_billed) as total_bytes_billed,
            sum(total_slot_ms) as total_slot_ms,
            sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where
            {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date") }}
            and tool in ('dbt', 'dataform')
            and run_id is not null
        group by billing_date, tool, run_id
    ),

    -- Only logged tasks give their run's times: other runs have a row in raw_runs.
    results as (
        select data_date, 'dataform' as tool, run_id, node_id, status, start_time, end_time
        from ({{ bq_ledger.logged_tasks(result_days, by_day=true) }}) as tasks
        union all
        select data_date, tool, run_id, node_id, status, null, null
        from {{ bq_ledger.stored("raw_node_runs") }}
        where {{ result_days }} and not {{ bq_ledger.is_logged_task() }}
    ),

    from_results as (
        select
            data_date as run_day,
            tool,
            run_id,
            count(distinct node_id) as node_count,
            count(
                distinct case when {{ bq_ledger.outcome_of("status") }} = 'failed' then node_id end
            ) as failed_node_count,
            min(start_time) as task_start_time,
            max(end_time) as task_end_time
        from results
        group by data_date, tool, run_id
    )

select *
from from_jobs
full join from_results using (run_day, tool, run_id)
