{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    subject,
    pricing_model as scope,
    monthly_usd - other_model_monthly_usd as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        In a reservation it used {slot_hours:count} slot-hours to read {bytes:bytes} in {window_days} days, worth
        {monthly_usd:usd} a month. On demand it would cost {other_model_monthly_usd:usd}.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Run it in a project that has no reservation. That adds {other_model_monthly_usd:usd} a month to the bill, so it
        pays only if the reservation then scales down or other work needs the slots.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_pricing_choices") }}
where pricing_model = 'capacity'
