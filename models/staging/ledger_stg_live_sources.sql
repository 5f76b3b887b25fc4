{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.read_live(is_jobs=false) }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_daily_cost") }}
select 'the raw tables of the bill and the catalog' as fills
