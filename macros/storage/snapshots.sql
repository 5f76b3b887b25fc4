{#
  The rows of each dataset's latest load, with `full_name`, once for each table and `entry`.
  Superseded live reads are ruled out by literals, so a year of snapshots costs no more than one.
#}
{% macro latest_catalog_snapshot(table_name, entry=none) %}
    {% set query %}
        select load_id, cast(last_date as string) as day
        from {{ bq_ledger.stored_relation("loads") }}
        where table_name = '{{ table_name }}' and error is null
        qualify read_to is null or loaded_at = max(loaded_at) over (partition by origin, project_id, location)
        order by load_id
    {% endset %}
    {% set is_readable = execute and "loads" in bq_ledger.existing_stored_tables() %}
    {% set loads = run_query(query).rows | selectattr("day") | list if is_readable else [] %}
    select *, table_catalog || '.' || table_schema || '.' || table_name as full_name
    from {{ bq_ledger.stored(table_name) }}
    where
        {{ bq_ledger.within_days("data_date", loads | map(attribute="day") | unique | sort) }}
        and load_id in ({{ bq_ledger.literals(loads | map(attribute="load_id")) }})
    qualify
        load_id = first_value(load_id) over (partition by table_catalog, table_schema order by loaded_at desc)
        and row_number() over (
            partition by table_catalog, table_schema, table_name{{ ", " ~ entry if entry }} order by loaded_at desc
        )
        = 1
{% endmacro %}
