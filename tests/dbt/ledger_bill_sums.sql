{{ config(enabled=bq_ledger.is_enabled()) }}

{%- set recent = bq_ledger.in_tested_days("billing_date") %}

-- The teams' daily spend is all of the jobs, reservations and tables, and the chargeback is all of the invoice.
with
    amounts as (
        select billing_date as period, {{ bq_ledger.charge_of("line") }} as kind, cost_usd as amount
        from {{ ref("bq_ledger", "ledger_daily_spend") }}
        where {{ recent }}
        union all
        select billing_date, 'on_demand', - cost_usd
        from {{ bq_ledger.upstream_gold("ledger_daily_cost") }}
        where {{ recent }} and pricing_model = 'on_demand'
        union all
        select billing_date, 'capacity', - billed_usd
        from {{ ref("bq_ledger", "ledger_capacity") }}
        where {{ recent }}
        union all
        select billing_date, 'storage', - cost_usd
        from {{ ref("bq_ledger", "ledger_storage") }}
        where {{ recent }}
        union all
        select month, currency, amount
        from {{ ref("bq_ledger", "ledger_chargeback") }}
        where basis = 'invoice'
        union all
        select
            invoice_month,
            currency,
            - round(sum(net_micros) / (1e6 / {{ bq_ledger.minor_units("currency") }}))
            / {{ bq_ledger.minor_units("currency") }}
        from {{ ref("bq_ledger", "ledger_int_export_days") }}
        group by invoice_month, currency
    )

select period, kind, sum(amount) as difference
from amounts
group by period, kind
having {{ bq_ledger.is_unbalanced("amount") }}
