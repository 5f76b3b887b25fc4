{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "billing_date", "cluster_by": ["team", "subject"]},
    )
}}

with
    paid_jobs as (
        select
            billing_date,
            team,
            coalesce(node_id, user_email, 'unattributed') as subject,
            pricing_model,
            location
            || ' '
            || case pricing_model when 'capacity' then coalesce(edition, '') else pricing_model end as rate_key,
            -- People and dashboards send other SQL every day, so a change there says nothing.
            case
                when tool in ('dbt', 'dataform', 'scheduled_query') and node_id is not null then query_shape
            end as query_shape,
            tool_version,
            coalesce(parent_job_id, job_id) as root_job_id,
            rate_usd,
            cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date") }} and cost_usd > 0
    ),

    jobs as (
        select
            billing_date,
            team,
            subject,
            pricing_model,
            rate_key,
            count(distinct root_job_id) as run_count,
            sum(cost_usd / rate_usd) as units,
            -- The leading digit pads each cost to one width, so that the greatest text is the dearest job's.
            substr(max(cast(cast(1e17 + cost_usd * 1e9 as int64) as string) || query_shape), 19) as main_shape,
            string_agg(distinct query_shape, ',' order by query_shape) as query_shapes,
            max(tool_version) as tool_version,
            sum(cost_usd) as cost_usd
        from paid_jobs
        group by billing_date, team, subject, pricing_model, rate_key
    ),

    -- The rest of the spend. Used slots stand above at their jobs' cost, so only the difference stands here.
    other_lines as (
        select
            billing_date,
            team,
            case line when 'capacity_idle' then 'idle_capacity' when 'capacity_used' then 'price' else line end as line,
            coalesce(subject, 'reservations') as subject,
            cost_usd
        from {{ ref("bq_ledger", "ledger_daily_spend") }}
        where {{ bq_ledger.in_changed_days("ledger_daily_spend", "billing_date") }} and line != 'on_demand'
        union all
        select billing_date, team, 'price', 'reservations', - cost_usd
        from jobs
        where pricing_model = 'capacity'
    ),

    other_totals as (
        select billing_date, team, line, subject, sum(cost_usd) as cost_usd
        from other_lines
        group by billing_date, team, line, subject
    )

select
    billing_date,
    team,
    'jobs' as line,
    subject,
    rate_key,
    run_count,
    units,
    main_shape,
    query_shapes,
    tool_version,
    cost_usd
from jobs

union all

select billing_date, team, line, subject, null, 0, null, null, null, null, cost_usd
from other_totals
where abs(cost_usd) > 1e-9
