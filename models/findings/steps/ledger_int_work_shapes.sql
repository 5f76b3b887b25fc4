{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}

with
    jobs as (
        select *, {{ bq_ledger.work_columns() }}
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where
            billing_date between {{ window.first_date }} and {{ window.last_date }}
            and {{ window.is_long_enough }}
            and pricing_model in ('on_demand', 'capacity')
    ),

    shapes as (
        select
            subject,
            work_environment as environment,
            query_shape,
            team,
            location,
            pricing_model,
            min(billing_date) as first_date,
            max(billing_date) as last_date,
            coalesce(min(statement_type = 'SELECT' and destination_table is null), false) as is_read_only,
            count(*) as job_count,
            sum(cost_usd) as cost_usd,
            sum(duration_seconds) as seconds,
            sum(total_slot_ms / 3600000) as slot_hours,
            sum(cast(coalesce(nullif(total_bytes_billed, 0), total_bytes_processed) as float64)) as bytes,
            -- Hidden usage, and model training with its own rates, cannot be priced the other way.
            min(is_error or (coalesce(total_bytes_billed, total_bytes_processed) + total_slot_ms) is not null)
            and min(coalesce(statement_type, '') != 'CREATE_MODEL') as is_comparable
        from jobs
        group by subject, work_environment, query_shape, team, location, pricing_model
    )

select
    shapes.*,
    {{ window.days }} as window_days,
    {{ bq_ledger.days_between("shapes.last_date", window.last_date) }} as last_days_ago,
    shapes.cost_usd * {{ bq_ledger.days_a_month() }} / {{ window.days }} as monthly_usd,
    coalesce(
        case
            when not shapes.is_comparable
            then null
            when shapes.pricing_model = 'capacity'
            then shapes.bytes / 1099511627776 * rate.rate_usd
            else shapes.slot_hours / {{ bq_ledger.finding_setting("slot_use_share") }} * rate.rate_usd
        end,
        shapes.cost_usd
    )
    * {{ bq_ledger.days_a_month() }}
    / {{ window.days }} as other_model_monthly_usd
from
    shapes
    {{ bq_ledger.join_rate(
    "rate", "case shapes.pricing_model when 'capacity' then 'on_demand' else 'ENTERPRISE' end", "shapes.location", window.last_date
) }}
