{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    query_shape as subject,
    'shape' as scope,
    -- Time costs nothing on demand.
    capacity_monthly_usd * {{ bq_ledger.finding_setting("tuning_saving_share") }} as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {run_by} ran this query {job_count:times} in {window_days} days. It takes {seconds / job_count:seconds}
        on average, and costs {monthly_usd:usd} a month.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Find the longest stage in its query plan. A sort with no limit, a window with no partition and a skewed join
        each leave the work to one worker.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_shapes") }}
where job_count >= 3 and seconds / job_count >= {{ bq_ledger.finding_setting("long_running_seconds") }}
