{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.complete_job_log() }}",
    )
}}

{%- set changed_days = bq_ledger.in_changed_days("ledger_jobs", "billing_date") %}

with
    hooked_runs as (
        select run_id, max(environment) as environment
        from {{ bq_ledger.stored("raw_runs") }}
        where {{ bq_ledger.in_changed_runs("raw_runs", "data_date") }} and starts_with(load_id, 'hook-')
        group by run_id
    ),

    jobs as (
        select ledger_jobs.{{ bq_ledger.all_except("environment") }}, hooked_runs.environment
        from {{ ref("bq_ledger", "ledger_jobs") }} as ledger_jobs
        inner join hooked_runs on ledger_jobs.run_id = hooked_runs.run_id
        where {{ changed_days }} and tool = 'dbt' and state = 'DONE'
    )

    {{ bq_ledger.unlogged_jobs("jobs", changed_days) }}
