{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.read_live(is_jobs=true) }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_setup") }}
select 'raw_jobs' as fills
