{{ config(materialized="ledger_lookup", enabled=bq_ledger.is_enabled(), meta={"effective_from": "first_date"}) }}

select nodes.tool, nodes.node_id, nodes.description, nodes.declared_team, nodes.table_name, node_keys.first_date
from {{ ref("bq_ledger", "ledger_int_node_catalog") }} as nodes
inner join
    {{ ref("bq_ledger", "ledger_int_node_keys") }} as node_keys
    on node_keys.key_kind = 'id'
    and nodes.node_id = node_keys.node_key
where {{ bq_ledger.in_whole("ledger_int_node_catalog") }} and {{ bq_ledger.in_whole("ledger_int_node_keys") }}
