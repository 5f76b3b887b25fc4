{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
select
    full_name as table_name,
    lower(field_path) as column_key,
    field_path as column_name,
    data_type,
    nullif(trim(description), '') as description
from ({{ bq_ledger.latest_catalog_snapshot("raw_column_paths", "lower(field_path)") }}) as snapshot_rows
