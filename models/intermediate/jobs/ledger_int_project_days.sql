{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}

select
    billing_date,
    project_id,
    location,
    {{ bq_ledger.total("job_count") }} as job_count,
    {{ bq_ledger.total("case when pricing_model = 'unknown' then job_count else 0 end") }} as unpriced_job_count,
    {{ bq_ledger.total("case when pricing_model = 'unfinished' then job_count else 0 end") }} as unfinished_job_count,
    {{ bq_ledger.total("case when team = 'unattributed' then job_count else 0 end") }} as unattributed_job_count,
    {{ bq_ledger.total("estimate_count") }} as estimated_job_count,
    sum(case when team = 'unattributed' then cost_usd end) as unattributed_usd,
    sum(cost_usd) as cost_usd
from {{ ref("bq_ledger", "ledger_daily_cost") }}
where {{ bq_ledger.in_changed_days("ledger_daily_cost", "billing_date") }}
group by billing_date, project_id, location
