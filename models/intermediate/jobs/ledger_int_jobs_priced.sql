{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    jobs as (
        select
            *,
            case
                when state != 'DONE' then 'unfinished'
                when has_children then 'script'
                when reservation_id != 'default-pipeline' then 'capacity'
                when
                    job_type in ('LOAD', 'EXTRACT', 'COPY')
                    or (job_type is null and coalesce(total_bytes_billed, 0) = 0)
                    or cache_hit
                    or error_reason != 'stopped'
                then 'free'
                when total_bytes_billed is null then 'unknown'
                else 'on_demand'
            end as pricing_model,
            case when edition in ('STANDARD', 'ENTERPRISE', 'ENTERPRISE_PLUS') then edition end as listed_edition
        from {{ ref("bq_ledger", "ledger_int_jobs_attributed") }}
    ),

    with_units as (
        select
            *,
            case
                pricing_model
                when 'capacity' then coalesce(listed_edition, 'ENTERPRISE')
                when 'on_demand' then 'on_demand'
            end as charge,
            case
                pricing_model
                when 'capacity' then coalesce(total_slot_ms, 0) / 3600000e0
                when 'on_demand'
                then total_bytes_billed / 1099511627776e0 * case statement_type when 'CREATE_MODEL' then 50 else 1 end
            end as billed_units
        from jobs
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
from with_units
{{ bq_ledger.join_rate("rate", "with_units.charge", "with_units.location", "with_units.billing_date") }}
