{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    jobs_seen as (select * from {{ ref("bq_ledger", "ledger_int_project_days") }}),

    reads as (select * from {{ ref("bq_ledger", "ledger_int_live_reads") }}),

    days_read as (
        select distinct project_id, location, {{ bq_ledger.add_days("first_date", "day_number") }} as billing_date
        from reads
        cross join {{ bq_ledger.each_integer(0, bq_ledger.days_between("first_date", "last_date"), "day_number") }}
        where table_name = 'raw_jobs' and not is_failed
    ),

    -- What the latest attempt at each source could not read.
    gaps as (
        select
            project_id,
            location,
            min(first_date) as gap_from,
            string_agg(origin || ': ' || problem, '; ' order by origin) as unread_sources
        from reads
        where problem is not null
        group by project_id, location
    ),

    spans as (
        select project_id, location, min(first_date) as first_date, max(max(last_date)) over () as last_date
        from
            (
                select project_id, location, billing_date as first_date, billing_date as last_date
                from jobs_seen
                union all
                select project_id, location, first_date, last_date
                from reads
                where table_name = 'raw_jobs'
                union all
                select project_id, location, last_date, last_date
                from reads
                where problem is not null
            ) as known_periods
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
    job_count is not null or days_read.billing_date is not null as is_read,
    case when billing_date >= gaps.gap_from then gaps.unread_sources end as unread_sources,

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
left join days_read using (billing_date, project_id, location)
left join gaps using (project_id, location)
