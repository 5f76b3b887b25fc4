{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    query_shape as subject,
    'shape' as scope,
    -- Slot time costs nothing on demand.
    capacity_monthly_usd * {{ bq_ledger.finding_setting("tuning_saving_share") }} as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {run_by} ran this query {job_count:times} in {window_days} days. It uses
        {slot_hours / job_count:decimal} slot-hours for {bytes / job_count:bytes} on average, and costs
        {monthly_usd:usd} a month.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Look for a join that puts out more rows than it takes in, and for regular expressions or JavaScript on every
        row. Filter and aggregate before joining.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_shapes") }}
where
    job_count >= 3
    and slot_hours / job_count >= {{ bq_ledger.finding_setting("heavy_min_slot_hours") }}
    and slot_hours >= bytes / 1099511627776 * {{ bq_ledger.finding_setting("heavy_slot_hours_per_tib") }}
