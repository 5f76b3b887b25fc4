{% import "_shared.sql" as shared %}
select
    table_name,
    {{ shared.listed_team() }} as team,
    description,
    owner,
    support_channel,
    refresh,
    last_refresh_time,
    table_type,
    node_id,
    tags,
    is_gold,
    reader_count,
    read_count,
    round(build_cost_usd, 2) as build_usd,
    round(read_cost_usd, 2) as read_usd,
    coalesce(column_count, 0) as column_count,
    total_count
from ({{ shared.listed_tables() }}) as listed
left join (
    select table_name, count(column_name) as column_count from {{ gold("dictionary") }} group by table_name
) as counts using (table_name)
