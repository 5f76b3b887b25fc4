{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    subject,
    pricing_model as scope,
    monthly_usd - other_model_monthly_usd as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        On demand it read {bytes:bytes} with {slot_hours:count} slot-hours in {window_days} days, for {monthly_usd:usd} a
        month. Enterprise slots would cost about {other_model_monthly_usd:usd}, with some of them idle.
    ") }}
    as evidence,
    'Run it in a project that is assigned to a reservation. One that only autoscales needs no commitment.' as action
from {{ ref("bq_ledger", "ledger_int_pricing_choices") }}
where pricing_model = 'on_demand'
