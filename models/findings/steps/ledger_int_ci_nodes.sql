{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with works as (select * from {{ ref("bq_ledger", "ledger_int_works") }})

select subject, ci.environment, ci.run_count, ci.monthly_usd, production.monthly_usd as production_monthly_usd
from works as ci
inner join works as production using (subject)
where
    ci.is_ci
    and production.is_main
    and {{ bq_ledger.is_current("ci.last_days_ago") }}
    and ci.monthly_usd > {{ bq_ledger.finding_setting("guard_cost_ratio") }} * production.monthly_usd
