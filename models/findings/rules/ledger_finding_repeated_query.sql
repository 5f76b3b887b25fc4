{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set allowed = bq_ledger.finding_setting("repeats_a_day") %}

select
    query_shape as subject,
    'shape' as scope,
    monthly_usd * (1 - {{ allowed }} * active_days / job_count) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {run_by} ran this query {job_count / active_days:count} times a day without the cache, for {monthly_usd:usd}
        a month.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Run it at most " ~ "%g" % allowed ~ " times a day, or point it at a summary table. Functions such as
        current_timestamp() keep a query out of the cache.
    ") }} as action
from {{ ref("bq_ledger", "ledger_int_shapes") }}
where is_read_only and job_count > {{ allowed }} * active_days
