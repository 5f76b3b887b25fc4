{{ config(materialized="ledger_lookup", enabled=bq_ledger.is_enabled()) }}

with
    nodes as (
        select *
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        where coalesce(kind, '') != 'test' and {{ bq_ledger.in_whole("ledger_int_node_catalog") }}
    ),

    node_tables as (
        select
            {{ bq_ledger.piece("built_table", "=", 1) }} as table_name,
            node_id,
            declared_team,
            is_current,
            true as builds_it
        from nodes
        cross join {{ bq_ledger.each_item("built_tables", "built_table") }}
        union all
        select table_name, node_id, declared_team, is_current, false
        from nodes
        where kind = 'source'
    )

select
    table_name,
    node_id,
    {{ bq_ledger.owning_team(bq_ledger.stored_setting("teams"), "node_id", "declared_team", "table_name") }} as team
from node_tables
where table_name is not null
qualify row_number() over (partition by table_name order by builds_it desc, is_current desc nulls last, node_id) = 1
