{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.tidy() }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_query_samples") }}
select 'raw_jobs and versions' as tidies
