{% import "_shared.sql" as shared %}
select table_name, column_name, entries.data_type, entries.description, entries.is_key, entries.reader_count
from {{ gold("dictionary") }} as entries
inner join (select table_name, place from ({{ shared.listed_tables() }}) as listed) as places using (table_name)
where column_name is not null
order by place, column_name
limit {{ limits.columns }}
