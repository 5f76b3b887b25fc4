{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_query_samples") }}
{%- set bare_name = bq_ledger.bare_table_name("table_name") %}

with
    readers as (select * from {{ ref("bq_ledger", "ledger_int_query_readers") }}),

    known_tables as (select table_name, table_type from {{ ref("bq_ledger", "ledger_int_known_tables") }}),

    parsed as (
        select distinct query_shape, is_understood, written_name, column_names, possible_column_names, selects_all
        from {{ bq_ledger.stored("parsed_shapes") }}
        where true
        qualify parser_version = max(parser_version) over (partition by query_shape)
    ),

    queries as (
        select
            distinct_queries.*,
            case
                when query_shape is null
                then 'no_text'
                when outcomes.is_understood
                then 'parsed'
                when not outcomes.is_understood
                then 'unparseable'
                else 'pending'
            end as parse_status
        from
            (
                select distinct query_key, query_shape, project_id, destination_table, referenced_tables from readers
            ) as distinct_queries
        left join
            (select query_shape, min(is_understood) as is_understood from parsed group by query_shape) as outcomes
            using (query_shape)
    ),

    -- Without a parse, any dotted name in the text may be a table, and any of its columns may be read.
    written_names as (
        select query_shape, written_name, column_names, possible_column_names, selects_all
        from parsed
        where written_name is not null
        union distinct
        select query_shape, written_name, null, null, false
        from {{ bq_ledger.stored("query_samples") }}
        cross join
            {{ bq_ledger.each_match("replace(sample_query, '`', '')", "[\\w-]+(?:\\.[\\w-]+)+\\*?", "written_name") }}
        where
            data_date
            >= {{ bq_ledger.today(days_ago=bq_ledger.setting("consumer_days") + bq_ledger.sample_reach_days()) }}
            and query_shape in (select query_shape from queries where parse_status != 'parsed')
    ),

    listed as (
        select query_key, query_shape, destination_table, table_name
        from queries
        cross join {{ bq_ledger.each_item("referenced_tables", "table_name") }}
    ),

    -- JOBS lists the tables behind a view and not the view, so a name that it lacks is resolved here.
    unlisted as (
        select
            queries.query_key,
            queries.parse_status,
            written_names.*,
            case
                when written_names.written_name like '%.%.%'
                then written_names.written_name
                else queries.project_id || '.' || written_names.written_name
            end as name_in_project
        from queries
        inner join written_names using (query_shape)
        where
            not {{ bq_ledger.names_one_of("written_names.written_name", "coalesce(queries.referenced_tables, '')") }}
            and (
                queries.parse_status = 'parsed'
                or
                not {{ bq_ledger.names_one_of("written_names.written_name", "coalesce(queries.destination_table, '')") }}
            )
    ),

    -- JOBS does not give a job's default dataset, so a bare name fits that table in any.
    known_names as (
        select table_name, table_name as name_in_project
        from known_tables
        union all
        select table_name, {{ bq_ledger.dataset_of(bq_ledger.dataset_of("table_name")) }} || '.' || {{ bare_name }}
        from known_tables
    ),

    mentions as (
        select
            listed.query_key,
            listed.table_name,
            true as is_listed,
            written_names.written_name is not null
            or listed.table_name = coalesce(listed.destination_table, '') as is_named,
            written_names.column_names,
            written_names.possible_column_names,
            written_names.selects_all
        from listed
        left join
            written_names
            on listed.query_shape = written_names.query_shape
            and {{ bq_ledger.names_one_of("written_names.written_name", "listed.table_name") }}
        union all
        select
            unlisted.query_key,
            coalesce(known_names.table_name, name_in_project),
            false,
            true,
            unlisted.column_names,
            unlisted.possible_column_names,
            unlisted.selects_all
        from unlisted
        left join known_names using (name_in_project)
        where known_names.table_name is not null or (unlisted.parse_status = 'parsed' and name_in_project like '%.%.%')
    ),

    uses as (
        select
            mentions.query_key,
            table_name,
            max(mentions.is_listed) as is_listed,
            max(mentions.is_named) as is_named,
            coalesce(max(known_tables.table_type) like '%view', false) as is_view,
            string_agg(mentions.column_names, ',') as column_names,
            string_agg(mentions.possible_column_names, ',') as possible_column_names,
            coalesce(max(mentions.selects_all), false) as selects_all
        from mentions
        left join known_tables using (table_name)
        group by mentions.query_key, table_name
    ),

    -- A table that the query names may lie behind one of its views as well.
    views as (
        select
            query_key,
            {{ bq_ledger.count_if("is_listed") }} as listed_count,
            {{ bq_ledger.count_if("not is_named") }} as hidden_count,
            string_agg(
                case when is_named and (is_view or not is_listed) then table_name end, ',' order by table_name
            ) as view_names,
            max(is_view) as has_known_view
        from uses
        group by query_key
    )

select
    uses.table_name,
    queries.query_shape,
    query_key,
    -- For a check that parses the shape later. A wildcard's long list would be repeated for each shard.
    case
        when queries.parse_status = 'pending' and views.listed_count <= 50 then coalesce(queries.referenced_tables, '')
    end as referenced_tables,
    readers.tool,
    readers.node_id,
    readers.user_email,
    readers.team,

    queries.parse_status,
    case
        when queries.parse_status = 'no_text'
        then 'unknown'
        when uses.is_named
        then 'direct'
        when queries.parse_status = 'parsed' or views.view_names is not null
        then 'through_view'
        else 'unknown'
    end as read_path,
    case
        when views.view_names = uses.table_name
        then null
        when views.view_names is not null and (views.listed_count > 0 or views.has_known_view)
        then views.view_names
        when views.hidden_count > 0 and queries.parse_status = 'parsed'
        then 'unknown'
    end as view_names,
    uses.column_names,
    uses.possible_column_names,
    uses.selects_all,

    readers.read_count,
    readers.last_read_time,
    readers.job_cost_usd,
    case when uses.is_listed then readers.job_cost_usd / views.listed_count else 0 end as cost_usd
from uses
inner join views using (query_key)
inner join queries using (query_key)
inner join readers using (query_key)
