{% import "_shared.sql" as shared %}
with
    readers as (
        select
            table_name,
            consumer,
            consumer_kind,
            team,
            sum(read_count) as read_count,
            max(last_read_time) as last_read_time
        from {{ gold("consumers") }}
        where not is_own_read and table_name in (select table_name from ({{ shared.listed_tables() }}) as listed)
        group by 1, 2, 3, 4
    )

select *
from readers
order by row_number() over (partition by table_name order by read_count desc, consumer), read_count desc, table_name
limit {{ limits.consumers }}
