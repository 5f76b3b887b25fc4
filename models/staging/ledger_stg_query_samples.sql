{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.keep('query_samples') }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_job_history") }}
{%- set job_key = "job_id || ' ' || project_id || ' ' || lower(location) || ' ' || load_id" %}

with
    -- The earliest job stands for its shape, so the order of loads cannot change the sample.
    -- Each month has its own, so that no reader has to look through the text of all history.
    earliest as (
        select
            coalesce(query_hash, text_hash) as query_shape,
            {{ bq_ledger.month_of("data_date") }} as month,
            min(cast(data_date as string) || ' ' || {{ job_key }}) as sample_order
        from {{ bq_ledger.stored("job_history") }}
        where {{ bq_ledger.in_new_loads("job_history") }} and has_query and coalesce(query_hash, text_hash) is not null
        group by 1, 2
    ),

    known as (
        select query_shape, {{ bq_ledger.month_of("data_date") }} as month, min(sample_order) as sample_order
        from {{ bq_ledger.stored("query_samples") }}
        group by 1, 2
    ),

    chosen as (
        select earliest.*, substr(earliest.sample_order, 12) as job_key
        from earliest
        left join known using (query_shape, month)
        where known.sample_order is null or earliest.sample_order < known.sample_order
    ),

    texts as (
        select load_id, loaded_at, {{ job_key }} as job_key, query
        from {{ bq_ledger.stored("raw_jobs") }}
        where {{ bq_ledger.in_new_loads("raw_jobs") }}
    )

select
    texts.load_id,
    texts.loaded_at,
    cast(substr(chosen.sample_order, 1, 10) as date) as data_date,
    chosen.query_shape,
    chosen.sample_order,
    {{ bq_ledger.mask_query("texts.query") }} as sample_query
from texts
inner join chosen using (job_key)
