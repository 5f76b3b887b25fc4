{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set factor = bq_ledger.finding_setting("trend_factor") %}

with
    trends as (
        select *, late_useful_usd / late_days as late_usd, early_useful_usd / early_days as early_usd
        from {{ ref("bq_ledger", "ledger_int_trends") }}
        -- That rule names the cause.
        where subject not in (select subject from {{ ref("bq_ledger", "ledger_finding_pruning_lost") }})
    )

select
    subject,
    'work' as scope,
    (late_usd - early_usd) * late_days / 7 * {{ bq_ledger.days_a_month() }} as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        It cost {late_usd:usd} on each day that it ran in the last week, up from {early_usd:usd} until {early_end_date}.
        Runs went from {early_run_count / early_days:decimal} to {late_run_count / late_days:decimal} a day, and the
        cost of each from {early_useful_usd / early_run_count:usd} to {late_useful_usd / late_run_count:usd}.
    ") }} as evidence,
    case
        when late_run_count / late_days >= {{ factor }} * early_run_count / early_days
        then 'Check that it has to run this often.'
        else 'Look for a date filter with a fixed start, a join that multiplies rows, or a source that has grown.'
    end as action
from trends
where
    is_usd_rising
    and late_usd >= {{ factor }} * early_usd
    -- A new price is no change in the work.
    and (
        late_bytes / late_days >= {{ factor }} * early_bytes / early_days
        or (late_capacity_usd > 0 and late_slot_hours / late_days >= {{ factor }} * early_slot_hours / early_days)
    )
