{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}

with
    -- Storage is known apart from jobs, and one snapshot is enough to price a month.
    days as (
        select
            dataset_name,
            billing_date,
            max(billing_model) as billing_model,
            case when min(team) = max(team) then min(team) end as team,
            sum(bytes) as bytes,
            sum(cost_usd) as cost_usd,
            sum(coalesce(other_model_cost_usd, cost_usd)) as other_model_cost_usd
        from {{ ref("bq_ledger", "ledger_storage") }}
        where billing_date between {{ window.first_date }} and {{ bq_ledger.today() }}
        group by dataset_name, billing_date
    ),

    since_last_switch as (
        select *
        from days
        where true
        qualify
            billing_model = first_value(billing_model) over (partition by dataset_name order by billing_date desc)
            and {{ bq_ledger.is_current(bq_ledger.days_between("max(billing_date) over (partition by dataset_name)", "max(billing_date) over ()")) }}
    )

select
    dataset_name,
    billing_model,
    coalesce(max(team), 'unattributed') as team,
    avg(bytes) as bytes,
    avg(cost_usd) * {{ bq_ledger.days_a_month() }} as monthly_usd,
    avg(other_model_cost_usd) * {{ bq_ledger.days_a_month() }} as other_model_monthly_usd
from since_last_switch
group by dataset_name, billing_model
