{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    jobs_seen as (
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
        group by billing_date, project_id, location
    ),

    spans as (
        select project_id, location, min(billing_date) as first_date, max(max(billing_date)) over () as last_date
        from jobs_seen
        group by project_id, location
    ),

    days as (
        select project_id, location, {{ bq_ledger.add_days("first_date", "day_number") }} as billing_date
        from spans
        cross join {{ bq_ledger.each_integer(0, bq_ledger.days_between("first_date", "last_date"), "day_number") }}
    )

select
    billing_date,
    project_id,
    location,
    job_count is not null as is_read,

    coalesce(job_count, 0) as job_count,
    coalesce(unpriced_job_count, 0) as unpriced_job_count,
    coalesce(estimated_job_count, 0) as estimated_job_count,
    coalesce(unattributed_job_count, 0) as unattributed_job_count,
    coalesce(unfinished_job_count, 0) as unfinished_job_count,
    -- JOBS is read again for three days, so an older unfinished job will not be seen to end.
    case
        when billing_date < {{ bq_ledger.today(days_ago=3) }} then coalesce(unfinished_job_count, 0) else 0
    end as stale_job_count,

    coalesce(unattributed_usd, 0) as unattributed_usd,
    coalesce(cost_usd, 0) as cost_usd
from days
left join jobs_seen using (billing_date, project_id, location)
