{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}

with
    costs as (
        select team, project_id, location, billing_date, sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_daily_cost") }}
        where billing_date between {{ window.history_date }} and {{ window.last_date }} and {{ window.is_long_enough }}
        group by team, project_id, location, billing_date
    ),

    main_projects as (
        select team, project_id, location
        from costs
        group by team, project_id, location
        qualify row_number() over (partition by team order by sum(cost_usd) desc nulls last, project_id, location) = 1
    ),

    -- A day on which the team's main project was not read is no measure of what is usual.
    days as (
        select main_projects.team, coverage.billing_date, coalesce(sum(costs.cost_usd), 0) as cost_usd
        from main_projects
        inner join {{ ref("bq_ledger", "ledger_coverage") }} as coverage using (project_id, location)
        left join costs on main_projects.team = costs.team and coverage.billing_date = costs.billing_date
        where coverage.is_read and coverage.billing_date between {{ window.history_date }} and {{ window.last_date }}
        group by main_projects.team, coverage.billing_date
    ),

    compared as (
        select
            *,
            max(cost_usd) over weekdays_before as highest_usd,
            -- The median of two to four values.
            case
                count(*) over weekdays_before
                when 0
                then null
                when 1
                then null
                when 2
                then avg(cost_usd) over weekdays_before
                else
                    (
                        sum(cost_usd) over weekdays_before
                        - max(cost_usd) over weekdays_before
                        - min(cost_usd) over weekdays_before
                    )
                    / (count(*) over weekdays_before - 2)
            end as usual_usd
        from days
        window
            weekdays_before as (
                partition by team, mod({{ bq_ledger.days_between("billing_date", window.last_date) }}, 7)
                order by billing_date
                rows between 4 preceding and 1 preceding
            )
    ),

    high_days as (
        select
            *,
            lag(billing_date) over (partition by team order by billing_date) as last_high_date,
            lag(cost_usd) over (partition by team order by billing_date) as last_high_usd
        from compared
        where
            cost_usd >= {{ bq_ledger.finding_setting("unusual_day_factor") }} * usual_usd
            and cost_usd - usual_usd >= {{ bq_ledger.finding_setting("unusual_day_min_usd") }}
            and cost_usd > 1.25 * highest_usd
    )

select
    team as subject,
    'day' as scope,
    cost_usd - usual_usd as saving_usd,
    billing_date as since_date,
    {{ bq_ledger.sentence("
        Its jobs cost {cost_usd:usd} on {billing_date}. That day of the week usually costs {usual_usd:usd}.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        See what ran with `bq-ledger why --period {billing_date}`. A limit on bytes billed, or a daily quota for each
        user, stops a repeat.
    ") }} as action
from high_days
where
    billing_date >= {{ window.first_date }}
    -- A rise that lasts, even over a weekend, is reported once unless it rises again.
    and (
        last_high_date is null
        or {{ bq_ledger.days_between("last_high_date", "billing_date") }} > 3
        or cost_usd >= {{ bq_ledger.finding_setting("unusual_day_factor") }} * last_high_usd
    )
