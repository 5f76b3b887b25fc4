{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    table_facts as (select * from {{ ref("bq_ledger", "ledger_int_table_facts") }}),

    documented_columns as (
        select table_facts.table_name, node_columns.*
        from table_facts
        inner join {{ ref("bq_ledger", "ledger_int_node_columns") }} as node_columns using (tool, node_id)
    ),

    -- The author knows best what a column means, and the warehouse what type it has.
    table_columns as (
        select
            table_name,
            column_key,
            coalesce(stored.column_name, documented_columns.column_name) as column_name,
            upper(documented_columns.data_type) as documented_type,
            stored.data_type as stored_type,
            coalesce(documented_columns.description, stored.description) as description,
            coalesce(documented_columns.is_key, false) as is_key
        from documented_columns
        full join {{ ref("bq_ledger", "ledger_int_warehouse_columns") }} as stored using (table_name, column_key)
    ),

    consumers as (select * from {{ ref("bq_ledger", "ledger_consumers") }} where not is_own_read),

    read_names as (
        select table_name, table_name as read_name
        from table_facts
        union all
        select table_facts.table_name, wildcards.table_name
        from table_facts
        inner join
            (select distinct table_name from consumers where ends_with(table_name, '*')) as wildcards
            on {{ bq_ledger.dataset_of("table_facts.table_name") }} = {{ bq_ledger.dataset_of("wildcards.table_name") }}
            and starts_with(table_facts.table_name, rtrim(wildcards.table_name, '*'))
    ),

    table_consumers as (
        select
            read_names.table_name,
            consumers.{{ bq_ledger.all_except("table_name, cost_usd") }},
            case when read_names.table_name = read_names.read_name then consumers.cost_usd else 0 end as cost_usd,
            ','
            || coalesce(consumers.column_names, '')
            || ','
            || coalesce(consumers.possible_column_names, '')
            || ',' as named_columns
        from read_names
        inner join consumers on read_names.read_name = consumers.table_name
    ),

    table_reads as (
        select
            table_name,
            count(distinct consumer) as reader_count,
            string_agg(distinct team, ',' order by team) as reader_teams,
            {{ bq_ledger.total("read_count") }} as read_count,
            max(last_read_time) as last_read_time,
            sum(cost_usd) as cost_usd
        from table_consumers
        group by table_name
    ),

    -- Reading a struct reads its fields, and reading a field reads its struct.
    column_reads as (
        select table_name, table_columns.column_key, count(distinct table_consumers.consumer) as reader_count
        from table_columns
        inner join table_consumers using (table_name)
        where
            table_consumers.may_read_any_column
            or strpos(table_consumers.named_columns, ',' || table_columns.column_key || ',') > 0
            or strpos(table_consumers.named_columns, ',' || table_columns.column_key || '.') > 0
            {%- for depth in [1, 2, 3] %}
                or strpos(
                    table_consumers.named_columns,
                    ','
                    || rtrim({{ bq_ledger.first_match("table_columns.column_key", "^(?:[^.]+\\.){%s}" % depth) }}, '.')
                    || ','
                )
                > 0
            {%- endfor %}
        group by table_name, table_columns.column_key
    ),

    entries as (
        select
            table_name,
            cast(null as string) as column_name,
            cast(null as string) as data_type,
            table_facts.description,
            cast(null as boolean) as is_key,
            coalesce(table_reads.reader_count, 0) as reader_count,
            table_reads.reader_teams,
            coalesce(table_reads.read_count, 0) as read_count,
            table_reads.last_read_time,
            table_facts.build_cost_usd,
            coalesce(table_reads.cost_usd, 0) as read_cost_usd
        from table_facts
        left join table_reads using (table_name)
        union all
        select
            table_name,
            table_columns.column_name,
            coalesce(table_columns.stored_type, table_columns.documented_type),
            table_columns.description,
            table_columns.is_key,
            coalesce(column_reads.reader_count, 0),
            null,
            null,
            null,
            null,
            null
        from table_columns
        left join column_reads using (table_name, column_key)
    )

select
    table_name,
    entries.column_name,
    entries.data_type,
    entries.description,

    table_facts.team,
    table_facts.owner,
    table_facts.support_channel,
    table_facts.refresh,
    table_facts.last_refresh_time,
    table_facts.written_by,

    table_facts.table_type,
    table_facts.tool,
    table_facts.node_id,
    table_facts.tags,
    table_facts.file_path,
    table_facts.is_gold,
    entries.is_key,

    entries.reader_count,
    entries.reader_teams,
    entries.read_count,
    entries.last_read_time,
    entries.build_cost_usd,
    entries.read_cost_usd
from entries
inner join table_facts using (table_name)
