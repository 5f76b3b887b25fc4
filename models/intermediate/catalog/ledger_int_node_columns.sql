{{ config(materialized="ledger_lookup", enabled=bq_ledger.is_enabled()) }}

with
    nodes as (
        select tool, node_id, described_at
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        where {{ bq_ledger.in_whole("ledger_int_node_catalog") }} and {{ bq_ledger.in_whole("raw_nodes") }}
    ),

    described as (
        select nodes.tool, nodes.node_id, landed.column_name, landed.data_type, landed.description, landed.check_name
        from {{ bq_ledger.stored("raw_columns") }} as landed
        inner join
            nodes
            on landed.tool = nodes.tool
            and landed.node_id = nodes.node_id
            and coalesce(landed.described_at, landed.loaded_at) = nodes.described_at
        where {{ bq_ledger.in_whole("raw_columns") }}
        qualify landed.loaded_at = max(landed.loaded_at) over (partition by nodes.tool, nodes.node_id)
    ),

    checked as (
        select distinct
            tool, node_id, lower(column_name) as checked_columns, check_name, trim(checked_column) as column_key
        from described
        cross join {{ bq_ledger.each_item("lower(column_name)", "checked_column") }}
        where check_name is not null
    ),

    never_null as (
        select distinct tool, node_id, column_key, true as is_never_null
        from checked
        where check_name in ('not_null', 'not_null_constraint', 'primary_key_constraint')
    ),

    -- BigQuery does not enforce a primary key, so only a test vouches for one. dbt's `unique` passes
    -- over nulls, and so needs a guard against them; the other tests group by the key, nulls and all.
    tested_keys as (
        select tool, node_id, checked.checked_columns, column_key
        from checked
        left join never_null using (tool, node_id, column_key)
        where
            checked.check_name
            in ('unique_combination_of_columns', 'expect_compound_columns_to_be_unique', 'ledger_key', 'unique_key')
            or (checked.check_name = 'unique' and never_null.is_never_null)
        qualify dense_rank() over (partition by tool, node_id order by checked.checked_columns) = 1
    ),

    mentions as (
        select tool, node_id, lower(column_name) as column_key, column_name, data_type, description, false as is_key
        from described
        where check_name is null
        union all
        select tool, node_id, column_key, null, null, null, true
        from tested_keys
    )

select
    tool,
    node_id,
    column_key,
    coalesce(min(column_name), column_key) as column_name,
    max(data_type) as data_type,
    max(nullif(trim(description), '')) as description,
    max(is_key) as is_key
from mentions
group by tool, node_id, column_key
