{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "billing_date", "cluster_by": ["team"]},
    )
}}

with
    drivers as (
        select *
        from {{ ref("bq_ledger", "ledger_cost_drivers") }}
        where {{ bq_ledger.in_changed_days("ledger_cost_drivers", "billing_date", before=7) }}
    ),

    days as (select distinct billing_date from drivers),

    -- Against a day with no data, everything would be new.
    pairs as (
        select days.billing_date as period_date, earlier.billing_date as against_date
        from days
        inner join days as earlier on earlier.billing_date = {{ bq_ledger.add_days("days.billing_date", -7) }}
    ),

    sides as (
        select period_date, true as is_now, drivers.*
        from drivers
        inner join pairs on billing_date = period_date
        union all
        select period_date, false, drivers.*
        from drivers
        inner join pairs on billing_date = against_date
    )

select
    period_date as billing_date,
    {{ bq_ledger.add_days("period_date", -7) }} as against_date,
    kind,
    subject,
    team,
    detail,
    change_usd
from ({{ bq_ledger.cost_causes("sides") }}) as causes
