{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{#- What a running job shows of these is provisional, so only copies in the winning state count. #}
{%- set outcome_columns = [
    "state", "end_time", "cache_hit", "total_bytes_processed", "total_bytes_billed", "total_slot_ms",
    "inserted_row_count", "updated_row_count", "deleted_row_count", "output_row_count", "error_reason", "error_message",
] %}
{%- set fixed_columns = [
    "parent_job_id", "creation_time", "start_time", "job_type", "statement_type", "user_email",
    "reservation_id", "edition", "transaction_id", "labels", "referenced_tables", "destination_table",
    "query_hash", "text_hash", "label_node",
    "comment_tool", "comment_node_id", "comment_run_id", "comment_environment", "comment_version",
] %}
{%- set sightings %}
    (
        select *, case state when 'DONE' then 2 when 'RUNNING' then 1 else 0 end as progress
        from {{ bq_ledger.stored("job_history") }}
        where {{ bq_ledger.in_changed_days("job_history", "data_date", before=bq_ledger.job_span_days()) }}
    ) as sightings
{%- endset %}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_job_history") }}
with
    -- Most jobs are seen once, and those skip the merge.
    repeated as (
        select project_id, location, job_id, max(progress) as best_progress
        from {{ sightings }}
        group by project_id, location, job_id
        having count(*) > 1
    ),

    ranked as (
        select
            *,
            row_number() over (
                partition by project_id, location, job_id
                order by
                    progress, loaded_at, coalesce(total_bytes_billed, -1), coalesce(total_slot_ms, -1), billing_date
            ) as precedence
        from {{ sightings }}
        inner join repeated using (project_id, location, job_id)
    )

select project_id, location, job_id, billing_date, {{ (outcome_columns + fixed_columns) | join(", ") }}
from {{ sightings }}
left join repeated using (project_id, location, job_id)
where best_progress is null

union all

select
    project_id,
    location,
    job_id,
    coalesce(
        {{ bq_ledger.last_known("case when state = 'DONE' and end_time is not null then billing_date end", "precedence") }},
        {{ bq_ledger.last_known("billing_date", "precedence") }}
    ) as billing_date,
    {%- for column in outcome_columns %}
        {{ bq_ledger.last_known("case when progress = best_progress then %s end" % column, "precedence") }}
        as {{ column }},
    {%- endfor %}
    {%- for column in fixed_columns %}
        {{ bq_ledger.last_known(column, "precedence") }} as {{ column }}{{ "," if not loop.last }}
    {%- endfor %}
from ranked
group by project_id, location, job_id
