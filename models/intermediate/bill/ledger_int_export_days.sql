{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
with
    sku_days as (
        select
            data_date as billing_date,
            coalesce(invoice_month, {{ bq_ledger.month_of("data_date") }}) as invoice_month,
            project_id,
            case when location = 'europe' then 'eu' else nullif(location, 'global') end as location,
            coalesce(sku, cost_type, 'no SKU') as sku,
            coalesce(cost_type, 'regular') as cost_type,
            currency,
            currency_conversion_rate as conversion_rate,
            {{ bq_ledger.total("cost_micros") }} as cost_micros,
            {{ bq_ledger.total("free_tier_micros") }} as free_tier_micros,
            {{ bq_ledger.total("credit_micros") }} as credit_micros,
            sum(
                case when cost = 0 and pricing_unit in ('tebibyte', 'gibibyte month') then usage_amount end
            ) as free_units,
            max(export_time) as last_export_time
        from {{ ref("bq_ledger", "ledger_int_export_rows") }}
        group by 1, 2, 3, 4, 5, 6, 7, 8
    ),

    classified as (
        select
            *,
            case
                when cost_type in ('tax', 'rounding_error')
                then 'other'
                when {{ bq_ledger.matches("sku", "(?i)^analysis( \\(.*\\))?$") }}
                then 'on_demand'
                when
                    {{ bq_ledger.matches("sku", "(?i)^(active|long.term|physical|logical)\\b.* storage\\b|^physical storage") }}
                then 'storage'
                when {{ bq_ledger.matches("sku", "(?i)(standard|enterprise|plus) edition|flat.rate|flex slots") }}
                then 'capacity'
                else 'other'
            end as charge,
            case when {{ bq_ledger.matches("sku", "(?i)^long") }} then 'long_term' else 'active' end || case
                when {{ bq_ledger.matches("sku", "(?i)physical") }} then '_physical' else '_logical'
            end as storage_charge
        from sku_days
    ),

    -- The free tier shows either as a credit or as usage at no cost. The latter is restated as the former.
    valued as (
        select classified.*, coalesce(free_units * rate.rate_usd, 0) as waived_usd
        from
            classified
            {{ bq_ledger.join_rate(
            "rate",
            "case classified.charge when 'storage' then storage_charge when 'on_demand' then 'on_demand' end",
            "classified.location",
            "classified.billing_date",
        ) }}
    )

select
    billing_date,
    invoice_month,
    project_id,
    location,
    charge,
    sku,
    currency,
    conversion_rate,
    cost_micros / 1e6 / conversion_rate + waived_usd as gross_usd,
    free_tier_micros / 1e6 / conversion_rate - waived_usd as free_tier_usd,
    credit_micros / 1e6 / conversion_rate as credits_usd,
    cost_micros + free_tier_micros + credit_micros as net_micros,
    last_export_time
from valued
