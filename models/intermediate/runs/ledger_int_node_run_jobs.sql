{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    jobs as (
        select
            *,
            -- Sorts as text, by end. A script follows its children: it may raise an error, or catch theirs.
            cast(coalesce(end_time, creation_time, start_time) as string)
            || case when parent_job_id is null then ' 1 ' else ' 0 ' end
            || job_id as job_order
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where
            {{ bq_ledger.in_changed_runs("ledger_jobs", "billing_date") }}
            and tool in ('dbt', 'dataform')
            and run_id is not null
    )

select
    tool,
    run_id,
    coalesce(node_id, 'unattributed') as node_id,
    max(environment) as environment,
    coalesce(min(nullif(team, 'unattributed')), 'unattributed') as team,
    case
        when max(state != 'DONE')
        then 'running'
        when {{ bq_ledger.last_known("is_error", "job_order") }}
        then 'failed'
        else 'succeeded'
    end as outcome,
    {{ bq_ledger.last_known("error_message", "job_order") }} as error_message,
    {{ bq_ledger.last_known("coalesce(parent_job_id, job_id)", "job_order") }} as last_job_id,
    min(coalesce(creation_time, start_time)) as start_time,
    max(end_time) as end_time,
    count(*) as job_count,
    -- An incremental model writes its rows twice, and the DML statement is the write that lasts.
    coalesce(
        {{ bq_ledger.total("case when coalesce(inserted_row_count, updated_row_count, deleted_row_count) is not null then coalesce(inserted_row_count, 0) + coalesce(updated_row_count, 0) + coalesce(deleted_row_count, 0) end") }},
        {{ bq_ledger.last_known("output_row_count", "job_order") }}
    ) as row_count,
    {{ bq_ledger.total("total_bytes_billed") }} as total_bytes_billed,
    {{ bq_ledger.total("total_slot_ms") }} as total_slot_ms,
    sum(cost_usd) as cost_usd
from jobs
group by 1, 2, 3
