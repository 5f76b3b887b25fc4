{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        tags=["ledger_hourly"],
        meta={"day_column": "billing_date", "cluster_by": ["team", "tool", "node_id"]},
    )
}}

{%- set teams = bq_ledger.stored_setting("teams") %}

with
    jobs as (
        select
            *,
            pricing_model not in ('script', 'unfinished') as carries_usage,
            {{ bq_ledger.label("labels", "team") }} as labelled_team
        from {{ ref("bq_ledger", "ledger_int_jobs_priced") }}
    )

select
    project_id,
    location,
    job_id,
    parent_job_id,

    creation_time,
    start_time,
    end_time,
    billing_date,
    {{ bq_ledger.seconds_between("start_time", "end_time") }} as duration_seconds,

    state,
    job_type,
    statement_type,
    user_email,
    cache_hit,
    error_reason is not null as is_error,
    error_reason,
    error_message,

    case when carries_usage then total_bytes_processed else 0 end as total_bytes_processed,
    case when carries_usage then total_bytes_billed else 0 end as total_bytes_billed,
    case when carries_usage then total_slot_ms else 0 end as total_slot_ms,
    case when carries_usage then inserted_row_count end as inserted_row_count,
    case when carries_usage then updated_row_count end as updated_row_count,
    case when carries_usage then deleted_row_count end as deleted_row_count,
    case when carries_usage and written_table is not null then output_row_count end as output_row_count,

    pricing_model,
    reservation_id,
    edition,
    rate_usd,
    cost_usd,
    is_estimate,

    tool,
    comment_version as tool_version,
    environment,
    node_id,
    run_id,
    attributed_by,
    coalesce(
        {{ bq_ledger.team_by(teams, "nodes", "node_id") }},
        {{ bq_ledger.team_by_labels(teams, "labels") }},
        {{ bq_ledger.as_listed_team(teams, "labelled_team") }},
        {{ bq_ledger.as_listed_team(teams, "declared_team") }},
        {{ bq_ledger.team_by(teams, "users", "user_email") }},
        {{ bq_ledger.team_by(teams, "datasets", bq_ledger.dataset_of("written_table")) }},
        {{ bq_ledger.team_by(teams, "projects", "project_id") }},
        'unattributed'
    ) as team,

    transaction_id,
    written_table as destination_table,
    referenced_tables,
    case when not has_children and cache_hit is not true then coalesce(query_hash, text_hash) end as query_shape
from jobs
