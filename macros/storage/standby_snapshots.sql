{# A day is described by the snapshots of the week up to it. #}
{% macro snapshot_days() %} {{ return(7) }} {% endmacro %}

{#
  The snapshots that stand in for days with none in their week: those from files, and the first live
  read of each project and location. Later live reads are left out, so that they restate no history.
  The loads are named in the SQL, which makes a new one a change to the model.
#}
{% macro in_standby_snapshots(table_name) %}
    {% set query %}
        select load_id, cast(first_date as string) as first_day, cast(last_date as string) as last_day
        from {{ bq_ledger.stored_relation("loads") }}
        where table_name = '{{ table_name }}' and row_count > 0
        qualify read_to is null or row_number() over (partition by project_id, location order by loaded_at) = 1
        order by load_id
    {% endset %}
    {% set conditions = [] %}
    {% if execute and "loads" in bq_ledger.existing_stored_tables() %}
        {% for load_id, first_day, last_day in run_query(query).rows %}
            {% do conditions.append("(load_id = %s and data_date between date '%s' and date '%s')"
                % (bq_ledger.literal(load_id), first_day, last_day)) %}
        {% endfor %}
    {% endif %}
    {{ return("(%s)" % (conditions | join(" or ") or "data_date < date '0001-01-01'")) }}
{% endmacro %}
