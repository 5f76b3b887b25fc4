{{ config(materialized="ledger_by_day", enabled=bq_ledger.is_enabled(), meta={"day_column": "billing_date"}) }}

select billing_date, project_id, location, dataset_name, node_id, team, sum(cost_usd) as cost_usd
from {{ ref("bq_ledger", "ledger_storage") }}
where {{ bq_ledger.in_changed_days("ledger_storage", "billing_date") }}
group by billing_date, project_id, location, dataset_name, node_id, team
