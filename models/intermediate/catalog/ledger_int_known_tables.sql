{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
with
    -- Where one project builds a table and another declares it as a source, the builder speaks for it.
    nodes as (
        select *
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        where table_name is not null and kind != 'test' and is_current
        qualify
            row_number() over (partition by table_name order by kind = 'source', description is null, tool, node_id) = 1
    ),

    listed as (
        select full_name as table_name, lower(table_type) as table_type
        from ({{ bq_ledger.latest_catalog_snapshot("raw_tables") }}) as snapshot_rows
    )

select
    table_name,
    nodes.tool,
    nodes.node_id,
    nodes.kind,
    case
        when nodes.materialization in ('view', 'materialized_view')
        then nodes.materialization
        when nodes.kind != 'source'
        then 'table'
        else replace(replace(listed.table_type, 'base ', ''), ' ', '_')
    end as table_type,
    nodes.description,
    nodes.declared_team,
    nodes.owner,
    nodes.support_channel,
    nodes.refresh,
    nodes.tags,
    nodes.file_path
from nodes
full join listed using (table_name)
