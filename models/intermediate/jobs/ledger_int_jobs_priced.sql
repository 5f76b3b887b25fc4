{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    jobs as (
        select *, {{ bq_ledger.pricing_model() }} as pricing_model, {{ bq_ledger.listed_edition() }} as listed_edition
        from {{ ref("bq_ledger", "ledger_int_jobs_attributed") }}
    ),

    with_units as (
        select *, {{ bq_ledger.charge() }} as charge, {{ bq_ledger.billed_units() }} as billed_units from jobs
    )

select
    with_units.*,
    rate.rate_usd,
    case when pricing_model != 'unknown' then coalesce(billed_units * rate.rate_usd, 0) end as cost_usd,
    coalesce(
        rate.is_estimate
        or (pricing_model = 'capacity' and (listed_edition is null or total_slot_ms is null))
        or (pricing_model in ('on_demand', 'unknown') and (error_reason = 'stopped' or statement_type = 'CREATE_MODEL'))
        or (statement_type = 'SCRIPT' and pricing_model not in ('script', 'unfinished')),
        false
    ) as is_estimate
from with_units {{ bq_ledger.join_rate("rate", "with_units.charge", "with_units.location", "with_units.billing_date") }}
