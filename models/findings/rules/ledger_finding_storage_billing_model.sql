{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    dataset_name as subject,
    'dataset' as scope,
    monthly_usd - other_model_monthly_usd as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        Its {bytes:bytes} cost {monthly_usd:usd} a month under {billing_model} billing, and would cost
        {other_model_monthly_usd:usd} under {other_model} billing.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Run: alter schema `{dataset_name}` set options (storage_billing_model = '{upper(other_model)}'). The change
        takes a day, and cannot be undone for 14 days.
    ") }} as action
from
    (
        select *, case billing_model when 'logical' then 'physical' else 'logical' end as other_model
        from {{ ref("bq_ledger", "ledger_int_recent_datasets") }}
    ) as datasets
where monthly_usd - other_model_monthly_usd >= {{ bq_ledger.finding_setting("storage_saving_share") }} * monthly_usd
