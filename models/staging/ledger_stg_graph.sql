{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.snapshot_graph() }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_setup") }}
select 'raw_nodes and raw_columns' as fills
