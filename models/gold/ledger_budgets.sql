{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{#- Two whole weeks, so that weekends weigh what they should. #}
{%- set trend_days = 14 %}
{%- set this_month = bq_ledger.month_of(bq_ledger.today()) %}

with
    budgets as (
        select cast(null as string) as team, cast(null as float64) as budget_usd
        from (select 1) as one
        where false
        {% for team in bq_ledger.stored_setting("teams") | selectattr("monthly_budget_usd", "defined") | unique(true, "name") %}
            union all
            select {{ bq_ledger.literal(team.name) }}, cast('{{ team.monthly_budget_usd | float }}' as float64)
        {% endfor %}
    ),

    spend as (
        select billing_date, team, sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_daily_spend") }}
        where billing_date <= {{ bq_ledger.today() }}
        group by billing_date, team
    ),

    whole_days as (
        select min(billing_date) as first_date, max(billing_date) as last_date
        from spend
        where billing_date < {{ bq_ledger.today() }}
    ),

    trends as (
        select
            team,
            sum(
                case
                    when {{ bq_ledger.days_between("billing_date", "last_date") }} < {{ trend_days }}
                    then cost_usd
                    else 0
                end
            )
            / least({{ trend_days }}, {{ bq_ledger.days_between("first_date", "last_date") }} + 1) as daily_usd,
            sum(case when billing_date >= {{ this_month }} then cost_usd else 0 end) as whole_days_usd,
            {{
                bq_ledger.days_between(
                    "greatest(%s, %s)" % (bq_ledger.add_days("last_date", 1), this_month),
                    bq_ledger.month_of(bq_ledger.add_days(this_month, 31)),
                )
            }} as days_left
        from spend
        cross join whole_days
        where billing_date <= last_date
        group by team, first_date, last_date
    ),

    months as (
        select month, team, sum(cost_usd) as spent_usd
        from
            (
                select {{ bq_ledger.month_of("billing_date") }} as month, team, cost_usd
                from spend
                union all
                select {{ this_month }}, team, 0
                from budgets
            ) as amounts
        group by month, team
    ),

    forecasts as (
        select
            month,
            team,
            budget_usd,
            spent_usd,
            case
                when month = {{ this_month }}
                then greatest(spent_usd, coalesce(whole_days_usd + daily_usd * days_left, 0))
                else spent_usd
            end as forecast_usd
        from months
        left join budgets using (team)
        left join trends using (team)
    )

select
    *,
    case
        when budget_usd is null
        then 'no_budget'
        when round(spent_usd, 2) > budget_usd
        then 'over'
        when round(forecast_usd, 2) > budget_usd
        then 'at_risk'
        else 'ok'
    end as status
from forecasts
