{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    query_shape,
    case when min(subject) = max(subject) then min(subject) else min(subject) || ' and others' end as run_by,
    min(is_read_only) as is_read_only,
    max(window_days) as window_days,
    {{ bq_ledger.days_between("min(first_date)", "max(last_date)") }} + 1 as active_days,
    sum(job_count) as job_count,
    sum(seconds) as seconds,
    sum(slot_hours) as slot_hours,
    sum(bytes) as bytes,
    sum(monthly_usd) as monthly_usd,
    sum(case when pricing_model = 'capacity' then monthly_usd else 0 end) as capacity_monthly_usd
from {{ ref("bq_ledger", "ledger_int_work_shapes") }}
where query_shape is not null
group by query_shape
having {{ bq_ledger.is_current("min(last_days_ago)") }}
