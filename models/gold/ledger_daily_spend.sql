{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}

with
    capacity as (
        select *
        from {{ ref("bq_ledger", "ledger_int_capacity_shares") }}
        where {{ bq_ledger.in_changed_days("ledger_int_capacity_shares", "billing_date") }}
    ),

    lines as (
        select billing_date, team, 'on_demand' as line, cast(null as string) as subject, project_id, location, cost_usd
        from {{ ref("bq_ledger", "ledger_daily_cost") }}
        where pricing_model = 'on_demand' and {{ bq_ledger.in_changed_days("ledger_daily_cost", "billing_date") }}
        union all
        select billing_date, team, 'capacity_used', null, project_id, location, used_usd
        from capacity
        union all
        select billing_date, team, 'capacity_idle', reservation_id, project_id, location, idle_usd
        from capacity
        union all
        select billing_date, team, 'storage', dataset_name, project_id, location, cost_usd
        from {{ ref("bq_ledger", "ledger_int_storage_days") }}
        where {{ bq_ledger.in_changed_days("ledger_int_storage_days", "billing_date") }}
    )

select billing_date, team, line, subject, project_id, location, sum(cost_usd) as cost_usd
from lines
group by billing_date, team, line, subject, project_id, location
-- Less than this is what floats leave of a subtraction.
having abs(sum(lines.cost_usd)) > 1e-12
