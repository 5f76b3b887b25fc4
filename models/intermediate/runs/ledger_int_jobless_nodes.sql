{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "run_date"}) }}

select distinct run_date, tool, node_id
from {{ ref("bq_ledger", "ledger_node_runs") }}
where {{ bq_ledger.in_changed_days("ledger_node_runs", "run_date") }} and job_count = 0
