{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    reservations as (
        select
            *,
            -- No reservation is busy all of the time, so it keeps room around what it uses or lends.
            monthly_usd
            - (monthly_usd - idle_monthly_usd) / {{ bq_ledger.finding_setting("slot_use_share") }} as spare_usd
        from {{ ref("bq_ledger", "ledger_int_recent_reservations") }}
        where
            day_count >= {{ bq_ledger.finding_setting("min_days") }}
            and monthly_usd > 0
            and idle_monthly_usd >= {{ bq_ledger.finding_setting("idle_share") }} * monthly_usd
    )

select
    reservation_id as subject,
    'reservation' as scope,
    case
        when cancellable_share > 0 then least(spare_usd, monthly_usd * cancellable_share) else spare_usd
    end as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        It costs {monthly_usd:usd} a month, of which {idle_monthly_usd / monthly_usd:percent} is idle. Its baseline is
        {baseline_slots:count} slots, and the jobs that the ledger has read use {used_slots:decimal} on average.
    ") }} as evidence,
    'Check that the ledger reads every project that uses it. ' || case
        when cancellable_share = 0
        then 'A commitment pays for these slots until it ends. Move on-demand work onto them, and renew fewer.'
        when baseline_slots > 0
        then 'Lower its baseline, and let autoscaling cover the peaks.'
        else 'Lower its maximum size, or run its jobs together: autoscaled slots are billed for at least a minute.'
    end as action
from reservations
