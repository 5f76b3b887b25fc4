{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}

with
    shares as (
        -- Each team's row repeats the day's hours.
        select *, timeline_hours / count(*) over (partition by billing_date, reservation_id) as hours
        from {{ ref("bq_ledger", "ledger_int_capacity_shares") }}
        where
            billing_date between {{ window.first_date }} and {{ window.last_date }}
            and timeline_hours > 0
            and {{ bq_ledger.sees_every_job() }}
            -- On a day whose jobs were not read, every slot looks idle.
            and location || cast(billing_date as string) in (
                select location || cast(billing_date as string)
                from {{ ref("bq_ledger", "ledger_coverage") }}
                group by location, billing_date
                having min(is_read)
            )
    ),

    reservations as (
        select
            reservation_id,
            project_id,
            location,
            max(edition) as edition,
            count(distinct billing_date) as day_count,
            -- One team's own reservation is that team's to resize.
            case
                when count(distinct nullif(shares.team, 'unattributed')) = 1
                then max(nullif(shares.team, 'unattributed'))
                else 'unattributed'
            end as team,
            sum(billed_usd) * {{ bq_ledger.days_a_month() }} / count(distinct billing_date) as monthly_usd,
            sum(idle_usd) * {{ bq_ledger.days_a_month() }} / count(distinct billing_date) as idle_monthly_usd,
            sum(baseline_slot_hours) / sum(hours) as baseline_slots,
            sum(covered_slot_hours) / sum(hours) as used_slots
        from shares
        group by reservation_id, project_id, location
        having {{ bq_ledger.is_current(bq_ledger.days_between("max(billing_date)", window.last_date)) }}
    ),

    commitments as (
        select project_id, location, edition, sum(slot_count) as slot_count
        from {{ ref("bq_ledger", "ledger_int_commitments") }}
        where
            valid_from <= {{ bq_ledger.timestamp_literal(bq_ledger.now()) }}
            and valid_to > {{ bq_ledger.timestamp_literal(bq_ledger.now()) }}
        group by project_id, location, edition
    )

select
    reservations.*,
    -- Committed slots are paid for until their term ends, whatever the baselines are.
    case
        when baseline_slots = 0 or commitments.slot_count is null
        then 1
        else
            least(
                greatest(
                    round(
                        sum(baseline_slots) over (partition by project_id, location, edition) - commitments.slot_count
                    )
                    / baseline_slots,
                    0
                ),
                1
            )
    end as cancellable_share
from reservations
left join commitments using (project_id, location, edition)
