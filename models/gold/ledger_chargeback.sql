{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set over_invoice = "over (partition by month, currency)" %}

with
    -- Summed as integers, so that the total does not depend on the order of the rows.
    invoices as (
        select
            invoice_month as month,
            currency,
            {{ bq_ledger.total("net_micros") }} as micros,
            max(billing_date = invoice_month) and max(billing_date = last_day(invoice_month)) as is_whole
        from {{ ref("bq_ledger", "ledger_int_export_days") }}
        group by invoice_month, currency
    ),

    lines as (
        select *, {{ bq_ledger.minor_units("currency") }} as minor_units
        from {{ ref("bq_ledger", "ledger_int_chargeback_lines") }}
    ),

    totalled as (
        select
            lines.*,
            invoices.micros is not null as is_invoiced,
            coalesce(not invoices.is_whole, false) as is_partial,
            round(
                coalesce(invoices.micros / (1e6 / minor_units), round(sum(amount) {{ over_invoice }} * minor_units, 5))
            ) as total_units,
            round(round(sum(usd) {{ over_invoice }} * 100, 5)) as total_cents
        from lines
        left join invoices using (month, currency)
    ),

    rounded as (
        select
            *,
            {{ bq_ledger.apportioned("amount * minor_units", "total_units", "month, currency", "team, line") }}
            as units,
            {{ bq_ledger.apportioned("usd * 100", "total_cents", "month, currency", "team, line") }} as cents
        from totalled
    )

select
    month,
    team,
    line,
    cast(case when currency = 'USD' then units else cents end as int64) / 100 as amount_usd,
    currency,
    cast(units as int64) / minor_units as amount,
    case when is_invoiced then 'invoice' else 'estimate' end as basis,
    {{ bq_ledger.is_provisional("last_day(month)") }} or is_partial as is_provisional,
    cast(units as int64) as amount_minor_units
from rounded
where units != 0 or (cents != 0 and currency != 'USD')
