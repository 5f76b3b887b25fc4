{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.keep('query_samples') }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_job_history") }}

with
    sightings as (
        select
            load_id,
            data_date,
            project_id,
            location,
            job_id,
            coalesce(query_hash, text_hash) as query_shape,
            cast(data_date as string) || ' ' || job_id || ' ' || project_id as sample_order
        from {{ bq_ledger.stored("job_history") }}
        where {{ bq_ledger.in_new_loads("job_history") }} and has_query
    ),

    -- The earliest job stands for its shape, so the order of loads cannot change the sample.
    earliest as (select query_shape, min(sample_order) as sample_order from sightings group by query_shape),

    known as (
        select query_shape, min(sample_order) as sample_order
        from {{ bq_ledger.stored("query_samples") }}
        group by query_shape
    ),

    chosen as (
        select sightings.*
        from sightings
        inner join earliest using (query_shape, sample_order)
        left join known using (query_shape)
        where known.sample_order is null or earliest.sample_order < known.sample_order
    ),

    texts as (
        select load_id, loaded_at, project_id, lower(location) as location, job_id, query
        from {{ bq_ledger.stored("raw_jobs") }}
        where {{ bq_ledger.in_new_loads("raw_jobs") }} and query is not null
    )

select
    load_id,
    texts.loaded_at,
    chosen.data_date,
    chosen.query_shape,
    chosen.sample_order,
    {{ bq_ledger.mask_query("texts.query") }} as sample_query
from texts
inner join chosen using (load_id, project_id, location, job_id)
