{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}
{# Its sum test reads this table, which must be up to date by then. #}
-- depends_on: {{ ref("bq_ledger", "ledger_table_reads") }}
with
    uses as (
        select
            *,
            tool
            || ' '
            || coalesce(node_id, '')
            || ' '
            || coalesce(user_email, '')
            || ' '
            || team
            || ' '
            || read_path as reader_key
        from {{ ref("bq_ledger", "ledger_int_table_uses") }}
    ),

    consumers as (
        select
            table_name,
            reader_key,
            tool,
            node_id,
            user_email,
            team,
            read_path,
            max(selects_all or view_names is not null or parse_status != 'parsed') as may_read_any_column,
            {{ bq_ledger.total("read_count") }} as read_count,
            max(last_read_time) as last_read_time,
            sum(cost_usd) as cost_usd,
            sum(job_cost_usd) as job_cost_usd
        from uses
        group by table_name, reader_key, tool, node_id, user_email, team, read_path
    ),

    used_columns as (
        select table_name, reader_key, column_name, max(is_certain) as is_certain
        from
            (
                select table_name, reader_key, column_name, true as is_certain
                from uses
                cross join {{ bq_ledger.each_item("column_names", "column_name") }}
                union all
                select table_name, reader_key, column_name, false
                from uses
                cross join {{ bq_ledger.each_item("possible_column_names", "column_name") }}
            ) as each_use
        group by table_name, reader_key, column_name
    ),

    column_lists as (
        select
            table_name,
            reader_key,
            string_agg(case when is_certain then column_name end, ',' order by column_name) as column_names,
            string_agg(case when not is_certain then column_name end, ',' order by column_name) as possible_column_names
        from used_columns
        group by table_name, reader_key
    ),

    nodes as (
        select
            reader.tool, reader.node_id, reader.kind, coalesce(tested.table_name, reader.table_name) as own_table_name
        from {{ ref("bq_ledger", "ledger_int_node_catalog") }} as reader
        left join
            {{ ref("bq_ledger", "ledger_int_node_catalog") }} as tested
            on reader.tool = tested.tool
            and reader.tested_node_id = tested.node_id
    )

select
    table_name,
    coalesce(consumers.node_id, consumers.user_email, 'unattributed') as consumer,
    case
        when nodes.kind = 'test' or starts_with(consumers.node_id, 'test.')
        then 'test'
        when consumers.tool in ('looker', 'looker_studio', 'connected_sheets')
        then 'dashboard'
        when consumers.node_id is not null
        then 'node'
        when ends_with(consumers.user_email, '.gserviceaccount.com')
        then 'service'
        when consumers.user_email is not null
        then 'person'
        else 'unattributed'
    end as consumer_kind,
    consumers.team,
    consumers.read_path,
    consumers.read_count,
    consumers.last_read_time,

    consumers.tool,
    consumers.node_id,
    consumers.user_email,
    coalesce(nodes.own_table_name = table_name, false) as is_own_read,

    column_lists.column_names,
    column_lists.possible_column_names,
    consumers.may_read_any_column,

    consumers.cost_usd,
    consumers.job_cost_usd
from consumers
left join column_lists using (table_name, reader_key)
left join nodes on consumers.tool = nodes.tool and consumers.node_id = nodes.node_id
