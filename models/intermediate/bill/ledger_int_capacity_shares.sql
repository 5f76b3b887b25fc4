{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
{%- set reservation_day = "billing_date, project_id, location, reservation_name" %}
{%- set over_pool = "over (partition by billing_date, project_id, location, edition)" %}

with
    team_use as (select * from {{ ref("bq_ledger", "ledger_int_reservation_jobs") }}),

    provided as (
        select
            {{ reservation_day }},
            max(edition) as edition,
            sum(timeline_hours) as timeline_hours,
            sum(baseline_slot_hours) as baseline_slot_hours,
            sum(autoscaled_slot_hours) as autoscaled_slot_hours,
            sum(billed_usd) as billed_usd,
            max(is_estimate) as is_estimate
        from {{ ref("bq_ledger", "ledger_int_reservation_hours") }}
        group by {{ reservation_day }}
    ),

    used as (
        select
            {{ reservation_day }},
            max(edition) as edition,
            sum(covered_slot_hours) as slot_hours,
            sum(covered_slot_hours + uncovered_slot_hours) as day_slot_hours
        from team_use
        group by {{ reservation_day }}
    ),

    reservations as (
        select
            {{ reservation_day }},
            coalesce(provided.edition, {{ bq_ledger.priced_edition("used.edition") }}) as edition,
            coalesce(provided.timeline_hours, 0) as timeline_hours,
            coalesce(provided.baseline_slot_hours, 0) as baseline_slot_hours,
            coalesce(provided.autoscaled_slot_hours, 0) as autoscaled_slot_hours,
            coalesce(provided.billed_usd, 0) as billed_usd,
            coalesce(provided.is_estimate, true) as is_estimate,
            coalesce(
                provided.billed_usd / nullif(provided.baseline_slot_hours + provided.autoscaled_slot_hours, 0), 0
            ) as rate_usd,
            coalesce(used.day_slot_hours, 0) = 0 as is_unused,
            coalesce(provided.baseline_slot_hours + provided.autoscaled_slot_hours, 0)
            - coalesce(used.slot_hours, 0) as unused_slot_hours
        from provided
        full join used using ({{ reservation_day }})
    ),

    -- Use beyond a reservation's own slots came from its sisters' baselines: autoscaled slots are never lent.
    balances as (
        select
            *,
            greatest(- unused_slot_hours, 0) as wanted,
            least(greatest(unused_slot_hours, 0), baseline_slot_hours) as offered
        from reservations
    ),

    lenders as (
        select
            *,
            offered
            * rate_usd
            * least(coalesce(sum(wanted) {{ over_pool }} / nullif(sum(offered) {{ over_pool }}, 0), 0), 1) as lent_usd
        from balances
    ),

    settled as (
        select
            *,
            coalesce(sum(lent_usd) {{ over_pool }} * wanted / nullif(sum(wanted) {{ over_pool }}, 0), 0)
            - lent_usd as borrowed_usd,
            greatest(greatest(unused_slot_hours, 0) * rate_usd - lent_usd, 0) as idle_usd
        from lenders
    ),

    shares as (
        select
            {{ reservation_day }},
            team,
            covered_slot_hours,
            uncovered_slot_hours,
            uncovered_usd,
            coalesce(covered_slot_hours / nullif(used.slot_hours, 0), 0) as covered_share,
            coalesce((covered_slot_hours + uncovered_slot_hours) / nullif(used.day_slot_hours, 0), 0) as share
        from team_use
        inner join used using ({{ reservation_day }})
        union all
        select {{ reservation_day }}, 'unattributed', 0, 0, 0, 0, 1
        from reservations
        where is_unused
    )

-- Where the timeline is silent, the jobs' own cost is all that is known to be billed.
select
    billing_date,
    project_id
    || ':'
    || case when location in ('us', 'eu') then upper(location) else location end
    || '.'
    || reservation_name as reservation_id,
    project_id,
    location,
    edition,
    team,

    share * billed_usd + uncovered_usd as billed_usd,
    covered_share * (billed_usd + borrowed_usd - idle_usd) + uncovered_usd as used_usd,
    share * idle_usd as idle_usd,
    share * borrowed_usd as borrowed_usd,

    share * baseline_slot_hours as baseline_slot_hours,
    share * autoscaled_slot_hours as autoscaled_slot_hours,
    covered_slot_hours,
    uncovered_slot_hours,
    timeline_hours,
    is_estimate or uncovered_slot_hours > 0 as is_estimate
from shares
inner join settled using ({{ reservation_day }})
