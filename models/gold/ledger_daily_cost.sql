{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        tags=["ledger_hourly"],
        meta={"day_column": "billing_date", "cluster_by": ["team", "tool", "node_id"]},
    )
}}

select
    billing_date,
    project_id,
    location,
    team,
    tool,
    environment,
    node_id,
    user_email,
    pricing_model,

    count(*) as job_count,
    {{ bq_ledger.count_if("parent_job_id is null") }} as top_level_job_count,
    {{ bq_ledger.count_if("is_error") }} as error_count,
    {{ bq_ledger.count_if("is_estimate") }} as estimate_count,
    {{ bq_ledger.total("total_bytes_processed") }} as total_bytes_processed,
    {{ bq_ledger.total("total_bytes_billed") }} as total_bytes_billed,
    {{ bq_ledger.total("total_slot_ms") }} as total_slot_ms,
    sum(cost_usd) as cost_usd
from {{ ref("bq_ledger", "ledger_jobs") }}
where {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date") }}
group by billing_date, project_id, location, team, tool, environment, node_id, user_email, pricing_model
