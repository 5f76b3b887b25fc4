{{ config(materialized="ledger_lookup", enabled=bq_ledger.is_enabled(), meta={"effective_from": "first_date"}) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_job_history") }}
with
    nodes as (
        select *
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }}
        where {{ bq_ledger.in_whole("ledger_int_node_catalog") }}
    ),

    node_tables as (
        select
            tool,
            node_id,
            {{ bq_ledger.piece("built_table", "=", 1) }} as table_name,
            {{ bq_ledger.piece("built_table", "=", 2) }} as environment
        from nodes
        cross join {{ bq_ledger.each_item("built_tables", "built_table") }}
    ),

    candidates as (
        select 'id' as key_kind, node_id as node_key, tool, node_id, cast(null as string) as environment
        from nodes
        union all
        select 'table', table_name, tool, node_id, environment
        from node_tables
        union all
        -- Fusion's leading underscore leaves room for one character fewer.
        select 'label', trim(substr({{ bq_ledger.as_label("node_id") }}, 1, label_length), '_'), tool, node_id, null
        from nodes
        cross join {{ bq_ledger.each_integer(62, 63, "label_length") }}
        where tool = 'dbt'
        union all
        select
            'label',
            {{ bq_ledger.as_label(bq_ledger.piece("table_name", ".", 1)) }}
            || '.'
            || {{ bq_ledger.as_label(bq_ledger.piece("table_name", ".", 2)) }}
            || '.'
            || {{ bq_ledger.as_label(bq_ledger.piece("table_name", ".", 3)) }},
            tool,
            node_id,
            environment
        from node_tables
        where tool = 'dataform'
    ),

    -- A key that fits several nodes names none. Its row stays, so that the change is noticed.
    resolved as (
        select
            key_kind,
            node_key,
            min(tool) as tool,
            case when count(distinct node_id) = 1 then min(node_id) end as node_id,
            max(environment) as environment
        from candidates
        group by key_kind, node_key
    ),

    -- The one read of all history. It happens only when a node really changes, and takes three columns.
    marks as (
        select comment_node_id, label_node, destination_table, min(data_date) as first_date
        from {{ bq_ledger.stored("job_history") }}
        where data_date >= date '1970-01-01' and exists (select 1 from nodes)
        group by comment_node_id, label_node, destination_table
    ),

    keys_seen as (
        select comment_node_id as node_key, first_date
        from marks
        union all
        select label_node, first_date
        from marks
        union all
        select {{ bq_ledger.without_staging_suffix(bq_ledger.piece("destination_table", "$", 1)) }}, first_date
        from marks
        union all
        select node_id, min(data_date)
        from {{ bq_ledger.stored("raw_node_runs") }}
        where data_date >= date '1970-01-01'
        group by node_id
    ),

    key_dates as (select node_key, min(first_date) as first_date from keys_seen group by node_key),

    node_dates as (
        select candidates.node_id, min(key_dates.first_date) as first_date
        from candidates
        inner join key_dates using (node_key)
        group by candidates.node_id
    )

select
    resolved.*,
    nodes.declared_team,
    -- No earlier day holds a job that this row could change.
    coalesce(node_dates.first_date, key_dates.first_date, date '9999-12-31') as first_date
from resolved
left join nodes on resolved.key_kind = 'id' and resolved.tool = nodes.tool and resolved.node_id = nodes.node_id
left join node_dates on resolved.node_id = node_dates.node_id
left join key_dates on resolved.node_key = key_dates.node_key
