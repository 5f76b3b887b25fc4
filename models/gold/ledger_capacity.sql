{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}

select
    billing_date,
    reservation_id,
    project_id,
    location,
    edition,

    sum(billed_usd) as billed_usd,
    sum(used_usd) as used_usd,
    sum(idle_usd) as idle_usd,
    sum(borrowed_usd) as borrowed_usd,

    sum(baseline_slot_hours + autoscaled_slot_hours + uncovered_slot_hours) as billed_slot_hours,
    sum(baseline_slot_hours) as baseline_slot_hours,
    sum(autoscaled_slot_hours) as autoscaled_slot_hours,
    sum(covered_slot_hours + uncovered_slot_hours) as used_slot_hours,
    max(timeline_hours) as timeline_hours,
    max(is_estimate) as is_estimate
from {{ ref("bq_ledger", "ledger_int_capacity_shares") }}
where {{ bq_ledger.in_changed_days("ledger_int_capacity_shares", "billing_date") }}
group by billing_date, reservation_id, project_id, location, edition
