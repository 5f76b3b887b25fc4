{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set pool = "project_id, location, edition" %}
{%- set second = bq_ledger.epoch_seconds("period_start") %}

with
    minutes as (
        select
            data_date as billing_date,
            project_id,
            location,
            {{ bq_ledger.priced_edition("edition") }} as edition,
            reservation_name,
            period_start,
            -- A failover reservation's baseline is charged once, where it was created.
            case when is_creation_region = false then 0 else coalesce(baseline_slots, 0) end as baseline_slots,
            coalesce(autoscale_slot_seconds, autoscale_current_slots * 60, 0) as autoscale_slot_seconds,
            coalesce(edition, '') not in ('STANDARD', 'ENTERPRISE', 'ENTERPRISE_PLUS')
            or (autoscale_slot_seconds is null and coalesce(autoscale_current_slots, 0) > 0) as is_estimate
        from
            (
                {{ bq_ledger.latest_copies(
            "raw_reservation_minutes",
            bq_ledger.in_changed_days("raw_reservation_minutes", "data_date"),
            key="project_id, location, reservation_name, period_start",
            tiebreak="autoscale_slot_seconds desc nulls last, baseline_slots desc nulls last, edition nulls last",
        ) }}
            ) as copies
    ),

    hours as (
        select
            billing_date,
            {{ pool }},
            reservation_name,
            {{ bq_ledger.epoch_hour(second) }} as epoch_hour,
            min({{ second }}) as first_second,
            max({{ second }}) + 60 as last_second,
            count(*) / 60 as timeline_hours,
            sum(baseline_slots) / 60 as baseline_slot_hours,
            sum(autoscale_slot_seconds) / 3600 as autoscaled_slot_hours,
            max(is_estimate) as is_estimate
        from minutes
        group by 1, 2, 3, 4, 5, 6
    ),

    -- A commitment covers the baselines of one administration project, location and edition, minute by minute.
    -- It is billed even if no reservation has its edition.
    project_minutes as (
        select
            billing_date,
            project_id,
            location,
            period_start,
            sum(case when edition = 'ENTERPRISE' then baseline_slots else 0 end) as enterprise_slots,
            sum(case when edition = 'ENTERPRISE_PLUS' then baseline_slots else 0 end) as enterprise_plus_slots
        from minutes
        where exists (select 1 from {{ ref("bq_ledger", "ledger_int_commitments") }})
        group by billing_date, project_id, location, period_start
    ),

    project_days as (select distinct billing_date, project_id, location from hours),

    commitment_days as (
        select
            project_days.*,
            commitments.edition,
            commitments.slot_count,
            commitments.valid_from,
            commitments.valid_to,
            coalesce(committed.rate_usd, uncommitted.rate_usd) as rate_usd,
            coalesce(committed.is_estimate, true) as is_estimate
        from project_days
        inner join
            {{ ref("bq_ledger", "ledger_int_commitments") }} as commitments using (project_id, location)
            {{ bq_ledger.join_rate("committed", "commitments.charge", "project_days.location", "project_days.billing_date") }}
            {{ bq_ledger.join_rate("uncommitted", "commitments.edition", "project_days.location", "project_days.billing_date") }}
        -- Standard has no slot commitments.
        where
            commitments.slot_count > 0
            and commitments.edition != 'STANDARD'
            and {{ bq_ledger.up_to_changed_days("ledger_int_commitments") }}
    ),

    committed_minutes as (
        select
            billing_date,
            {{ pool }},
            period_start,
            max(case edition when 'ENTERPRISE' then enterprise_slots else enterprise_plus_slots end) as baseline_slots,
            sum(commitment_days.slot_count) as committed_slots,
            sum(commitment_days.slot_count * commitment_days.rate_usd) / sum(commitment_days.slot_count) as rate_usd,
            max(commitment_days.is_estimate) as is_estimate
        from project_minutes
        inner join commitment_days using (billing_date, project_id, location)
        where period_start >= commitment_days.valid_from and period_start < commitment_days.valid_to
        group by billing_date, {{ pool }}, period_start
    ),

    committed_hours as (
        select
            billing_date,
            {{ pool }},
            {{ bq_ledger.epoch_hour(second) }} as epoch_hour,
            count(*) / 60 as timeline_hours,
            sum(least(baseline_slots, committed_slots)) / 60 as covered_slot_hours,
            sum(least(baseline_slots, committed_slots) * rate_usd) / 60 as covered_usd,
            sum(greatest(committed_slots - baseline_slots, 0)) / 60 as spare_slot_hours,
            sum(greatest(committed_slots - baseline_slots, 0) * rate_usd) / 60 as spare_usd,
            max(is_estimate) as is_estimate
        from committed_minutes
        group by 1, 2, 3, 4, 5
    ),

    shares as (
        select
            *,
            baseline_slot_hours
            / nullif(sum(baseline_slot_hours) over (partition by {{ pool }}, epoch_hour), 0) as share
        from hours
    )

select
    shares.billing_date,
    shares.project_id,
    shares.location,
    shares.edition,
    shares.reservation_name,
    shares.epoch_hour,
    shares.first_second,
    shares.last_second,
    shares.timeline_hours,
    shares.baseline_slot_hours,
    shares.autoscaled_slot_hours,
    coalesce(shares.share * (committed_hours.covered_usd - committed_hours.covered_slot_hours * rate.rate_usd), 0)
    + (shares.baseline_slot_hours + shares.autoscaled_slot_hours) * rate.rate_usd as billed_usd,
    shares.is_estimate or rate.is_estimate or coalesce(committed_hours.is_estimate, false) as is_estimate
from shares
left join
    committed_hours using ({{ pool }}, epoch_hour)
    {{ bq_ledger.join_rate("rate", "shares.edition", "shares.location", "shares.billing_date") }}

union all
select
    billing_date,
    {{ pool }},
    '(spare ' || lower(edition) || ' commitment)',
    epoch_hour,
    null,
    null,
    timeline_hours,
    spare_slot_hours,
    0,
    spare_usd,
    is_estimate
from committed_hours
where spare_slot_hours > 0
