{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    subject,
    'work' as scope,
    monthly_usd as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {table_name} was built {build_count:times} in {watched_days} days, for {monthly_usd:usd} a month. No job
        read it, apart from its own builds and tests.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Stop building it, once you have ruled out readers that the ledger cannot see: the Storage Read API, exports,
        and projects that it does not read.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_watched_tables") }}
where not has_reader
