{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    failures as (
        select
            subject,
            max(days.window_days) as window_days,
            sum(days.failure_count) as failure_count,
            sum(wasted_usd) / nullif(sum(cost_usd), 0) as wasted_share,
            sum(wasted_usd) * {{ bq_ledger.days_a_month() }} / max(days.window_days) as wasted_monthly_usd,
            min(case when days.failure_count > 0 then days_ago end) as last_days_ago,
            max(case when days.failure_count > 0 then billing_date end) as last_date,
            {{ bq_ledger.last_known("error_reason", "billing_date") }} as last_reason
        from {{ ref("bq_ledger", "ledger_int_main_days") }} as days
        where days.days_ago < days.window_days
        group by subject
    )

select
    subject,
    'work' as scope,
    wasted_monthly_usd as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {failure_count:count} of its jobs failed or were cancelled in {window_days} days, last on {last_date}
        ({last_reason}). Those attempts took {wasted_share:percent} of its cost, {wasted_monthly_usd:usd} a month.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Fix the cause, which error_message in ledger_jobs gives, and retry only errors that can pass by themselves.
    ") }} as action
from failures
where
    failure_count > 1
    and wasted_share >= {{ bq_ledger.finding_setting("failure_share") }}
    and {{ bq_ledger.is_current("last_days_ago") }}
