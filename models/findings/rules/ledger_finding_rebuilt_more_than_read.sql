{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    -- A reader that came only before or after the window may come again.
    read_tables as (
        select *, greatest(read_count, 1) as needed_count
        from {{ ref("bq_ledger", "ledger_int_watched_tables") }}
        where has_reader
    )

select
    subject,
    'work' as scope,
    monthly_usd * (1 - needed_count / build_count) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {table_name} was built {build_count:times} in {watched_days} days, for {monthly_usd:usd} a month, and
        read {read_count:times}.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Build it only as often as it is read, about {7 * needed_count / watched_days:decimal} times a week, or make it
        a view.
    ") }} as action
from read_tables
where build_count >= {{ bq_ledger.finding_setting("builds_to_reads_factor") }} * needed_count
