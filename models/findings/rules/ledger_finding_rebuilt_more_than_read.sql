{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    subject,
    'work' as scope,
    monthly_usd * (1 - read_count / build_count) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {table_name} was built {build_count:count} times in {watched_days} days, for {monthly_usd:usd} a month, and
        read {read_count:count} times.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Build it only as often as it is read, about {7 * read_count / watched_days:decimal} times a week, or make it
        a view.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_watched_tables") }}
where has_reader and build_count >= {{ bq_ledger.finding_setting("builds_to_reads_factor") }} * read_count
