{{ config(materialized="ledger_step", enabled=bq_ledger.is_enabled(), post_hook="{{ bq_ledger.prepare() }}") }}

select {{ bq_ledger.stored_format() }} as stored_format
