{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    trends as (
        select
            *,
            early_seconds / early_run_count as early_run_seconds,
            late_seconds / late_run_count as late_run_seconds,
            coalesce(late_bytes / late_run_count / nullif(early_bytes / early_run_count, 0), 1) as data_growth,
            coalesce(early_slot_hours / early_run_count / nullif(late_slot_hours / late_run_count, 0), 1) as slot_share
        from {{ ref("bq_ledger", "ledger_int_trends") }}
    )

select
    subject,
    'work' as scope,
    -- Time costs nothing on demand.
    late_capacity_usd
    / 7
    * {{ bq_ledger.days_a_month() }}
    * greatest(1 - slot_share * greatest(data_growth, 1), 0) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        A run took {late_run_seconds:seconds} in the last week, up from {early_run_seconds:seconds} until
        {early_end_date}, on {data_growth:decimal} times the data.
    ") }} as evidence,
    case
        when slot_share * greatest(data_growth, 1) * {{ bq_ledger.finding_setting("trend_factor") }} <= 1
        then 'It needs more slot time too. Look in its query plan for a skewed join key or a stage that spills to disk.'
        else 'Its slot time does not explain that. See whether it waits for slots, and move it to a quieter hour.'
    end as action
from trends
where
    is_seconds_rising
    and late_run_seconds
    >= {{ bq_ledger.finding_setting("trend_factor") }} * early_run_seconds * greatest(data_growth, 1)
    and late_run_seconds - early_run_seconds >= {{ bq_ledger.finding_setting("slower_min_seconds") }}
