{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    export as (select * from {{ ref("bq_ledger", "ledger_int_export_days") }}),

    -- Both sides' figures, and rows with no amount that say what the ledger has read.
    entries as (
        select
            billing_date,
            case when charge = 'other' then sku else charge end as charge,
            project_id,
            location,
            0e0 as ledger_usd,
            gross_usd,
            free_tier_usd,
            credits_usd,
            last_export_time,
            false as is_read,
            false as hides_bytes
        from export
        where gross_usd != 0 or net_micros != 0
        union all
        select
            billing_date,
            {{ bq_ledger.charge_of("line") }},
            project_id,
            location,
            cost_usd,
            0,
            0,
            0,
            null,
            line = 'storage',
            false
        from {{ ref("bq_ledger", "ledger_daily_spend") }}
        union all
        select billing_date, 'on_demand', project_id, location, 0, 0, 0, 0, null, true, unpriced_job_count > 0
        from {{ ref("bq_ledger", "ledger_int_project_days") }}
        -- The shortest Pacific day has 23 hours.
        union all
        select billing_date, 'capacity', project_id, location, 0, 0, 0, 0, null, round(timeline_hours, 6) >= 23, false
        from {{ ref("bq_ledger", "ledger_capacity") }}
    ),

    -- Month by month, so that a missing month or one old correction does not stretch the period.
    exported as (
        select
            {{ bq_ledger.month_of("billing_date") }} as month,
            min(billing_date) as first_date,
            max(billing_date) as last_date
        from export
        group by 1
    ),

    -- Where the export names no project or no location, the two sides meet without it.
    placed as (
        select
            entries.{{ bq_ledger.all_except("project_id, location") }},
            case
                when min(project_id is not null) over (partition by billing_date, charge) then project_id
            end as project_id,
            case when min(location is not null) over (partition by billing_date, charge) then location end as location
        from entries
        inner join exported on {{ bq_ledger.month_of("billing_date") }} = exported.month
        where billing_date between exported.first_date and exported.last_date
    ),

    places as (
        select
            billing_date,
            charge,
            sum(ledger_usd) as ledger_usd,
            sum(gross_usd) as gross_usd,
            sum(free_tier_usd) as free_tier_usd,
            sum(credits_usd) as credits_usd,
            max(last_export_time) as last_export_time,
            case
                when charge not in ('on_demand', 'capacity', 'storage')
                then 'other_sku'
                when sum(placed.gross_usd) <= sum(placed.ledger_usd)
                then 'unexplained'
                when not max(is_read)
                then 'not_read'
                when max(hides_bytes)
                then 'hidden_bytes'
                else 'unexplained'
            end as cause
        from placed
        group by billing_date, charge, project_id, location
    )

select
    billing_date,
    charge,
    sum(ledger_usd) as ledger_usd,
    sum(gross_usd + free_tier_usd + credits_usd) as google_usd,
    sum(gross_usd + free_tier_usd + credits_usd - ledger_usd) as difference_usd,

    sum(free_tier_usd) as free_tier_usd,
    sum(credits_usd) as credits_usd,
    {% for cause in ["hidden_bytes", "not_read", "other_sku", "unexplained"] %}
        sum(case when cause = '{{ cause }}' then gross_usd - ledger_usd else 0 end) as {{ cause }}_usd,
    {% endfor %}

    max(last_export_time) as last_export_time,
    {{ bq_ledger.is_provisional("billing_date") }} as is_provisional
from places
group by billing_date, charge
having max(abs(places.ledger_usd) + abs(places.gross_usd) + abs(places.credits_usd) + abs(places.free_tier_usd)) > 0
