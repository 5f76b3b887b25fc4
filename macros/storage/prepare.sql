{% macro stored_format() %} {{ return(1) }} {% endmacro %}

{# The setup step: make the stored tables and store the settings that this run gives. #}
{% macro prepare() %}
    {% if not execute %} {{ return("") }} {% endif %}
    {% do bq_ledger.check_settings() %}
    {% set stored = bq_ledger.read_stored_settings() %}
    {% if stored.get("format", 0) > bq_ledger.stored_format() %}
        {% do bq_ledger.refuse(
            "this ledger is stored in format %s, and this release reads format %s: upgrade bq-ledger"
            % (stored.format, bq_ledger.stored_format())
        ) %}
    {% endif %}

    {% set given = {"format": bq_ledger.stored_format()} %}
    {% for key in ["prices", "teams"] if bq_ledger.setting(key) is not none and not bq_ledger.is_rehearsal() %}
        {% do given.update({key: bq_ledger.given_setting(key)}) %}
    {% endfor %}

    {{ bq_ledger.declare_types() }}
    {{ bq_ledger.create_missing_tables() }}
    {% for key, value in given.items() if stored.get(key) != value %}
        insert into {{ bq_ledger.stored_relation("settings") }} (setting, value_json, loaded_at)
        values ('{{ key }}', {{ bq_ledger.literal(tojson(value)) }}, {{ bq_ledger.wall_clock() }});
    {% endfor %}
{% endmacro %}

{% macro create_missing_tables() %}
    {% set missing = [] %}
    {% set existing = bq_ledger.existing_stored_tables() %}
    {% for table in graph.sources.values() if table.package_name == "bq_ledger" and table.name not in existing %}
        {% do missing.append(table) %}
    {% endfor %}

    {% for table in missing %}
        {% set relation = bq_ledger.stored_relation(table.name) %}
        {# A partition a day would only multiply the smallest table. #}
        {% set day_column = "data_date" if "data_date" in table.columns and table.name != "versions" %}
        {% if loop.first %} create schema if not exists {{ relation.without_identifier() }}; {% endif %}
        create table if not exists {{ relation }} (
            {% for column in table.columns.values() -%}
                {{ column.name }} {{ column.data_type }}{{ ", " if not loop.last }}
            {%- endfor %}
        ) {{ bq_ledger.table_layout(day_column, table.config.get("meta", {}).get("cluster_by")) }};
        {{ bq_ledger.never_expire(relation, day_column) }}
    {% endfor %}
{% endmacro %}

{# Loads are ordered by the real time, whatever `as_of` says. #}
{% macro wall_clock() %}
    {{ return(bq_ledger.timestamp_literal(modules.datetime.datetime.now(modules.pytz.utc))) }}
{% endmacro %}
