{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    subject,
    shapes.pricing_model,
    sum(shapes.slot_hours) as slot_hours,
    sum(shapes.bytes) as bytes,
    max(shapes.window_days) as window_days,
    sum(shapes.monthly_usd) as monthly_usd,
    sum(shapes.other_model_monthly_usd) as other_model_monthly_usd
from {{ ref("bq_ledger", "ledger_int_work_shapes") }} as shapes
inner join {{ ref("bq_ledger", "ledger_int_works") }} as works using (subject, environment)
where works.is_main
group by subject, shapes.pricing_model
having
    {{ bq_ledger.is_current("min(shapes.last_days_ago)") }}
    -- Work that ran once is over.
    and min(shapes.first_date) < max(shapes.last_date)
    and sum(shapes.monthly_usd)
    >= {{ bq_ledger.finding_setting("pricing_factor") }} * sum(shapes.other_model_monthly_usd)
