{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    days as (select *, days_ago < window_days as in_window from {{ ref("bq_ledger", "ledger_int_work_days") }}),

    works as (
        select
            subject,
            environment,
            {{ bq_ledger.fits_any("environment", bq_ledger.finding_setting("ci_environments")) }} as is_ci,
            window_days,
            min(location) as location,
            max(days_ago) as first_days_ago,
            min(days_ago) as last_days_ago,
            case when min(first_table) = max(last_table) then min(first_table) end as only_table,
            {{ bq_ledger.last_known("case when first_table is not null then is_view end", "billing_date") }} as is_view,
            {{ bq_ledger.total("case when in_window then run_count end") }} as run_count,
            sum(case when in_window then cost_usd end) * {{ bq_ledger.days_a_month() }} / window_days as monthly_usd
        from days
        group by subject, environment, window_days
        having max(in_window)
    ),

    nodes as (
        select node_id as subject, max(kind) as kind, max(tested_node_id) as tested_node_id
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        group by node_id
    )

select
    works.*,
    coalesce(nodes.kind = 'test', starts_with(subject, 'test.')) as is_test,
    nodes.tested_node_id,
    -- Where production's target has a name that the settings lack, the dearest one stands for it.
    not works.is_ci
    and row_number() over (
        partition by subject order by works.is_ci, works.environment != '', works.monthly_usd desc, works.environment
    )
    = 1 as is_main
from works
left join nodes using (subject)
