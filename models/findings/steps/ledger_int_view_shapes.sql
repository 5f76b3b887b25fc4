{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    views as (
        select subject as node_id, only_table as table_name
        from {{ ref("bq_ledger", "ledger_int_works") }}
        where is_main and is_view
        union distinct
        select node_id, table_name
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        where materialization = 'view' and is_current
    ),

    -- JOBS lists the tables behind a view, so only a query's text tells that it read one.
    named as (
        select query_shape, table_name, 1 / count(*) over (partition by query_shape) as cost_share
        from {{ ref("bq_ledger", "ledger_int_table_uses") }}
        where read_path = 'direct' and query_shape is not null
        group by query_shape, table_name
    )

select views.node_id, query_shape, sum(named.cost_share) as cost_share
from views
inner join named using (table_name)
inner join {{ ref("bq_ledger", "ledger_int_shapes") }} as shapes using (query_shape)
-- A model's build may read a few partitions through the view, where a table would have to hold them all.
where shapes.is_read_only
group by views.node_id, query_shape
