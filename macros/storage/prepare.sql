{% macro stored_format() %} {{ return(1) }} {% endmacro %}

{% macro newer_format_message() %}
    {{ return(
        "this ledger is stored in format %%s, and this release reads format %s: upgrade bq-ledger" % bq_ledger.stored_format()
    ) }}
{% endmacro %}

{# The setup step: make the stored tables and store the settings that this run gives. #}
{% macro prepare() %}
    {% if not execute %} {{ return("") }} {% endif %}
    {% do bq_ledger.check_settings() %}
    {% set stored = bq_ledger.read_stored_settings() %}
    {% if stored.get("format", 0) > bq_ledger.stored_format() %}
        {% do bq_ledger.refuse(bq_ledger.newer_format_message() % stored.format) %}
    {% endif %}

    {% set given = {"format": bq_ledger.stored_format()} %}
    {% for key in ["prices", "teams"] if bq_ledger.setting(key) is not none and not bq_ledger.is_rehearsal() %}
        {% do given.update({key: bq_ledger.given_setting(key)}) %}
    {% endfor %}

    {{ bq_ledger.declare_types() }}
    {{ bq_ledger.create_tables(bq_ledger.missing_tables()) }}
    {% for key, value in given.items() if stored.get(key) != value %}
        {{ bq_ledger.store_setting(key, value) }}
    {% endfor %}
    {% if model.config.materialized != "ledger_step" %} {{ bq_ledger.forget_model_versions() }} {% endif %}
{% endmacro %}

{% macro store_setting(key, value) %}
    insert into {{ bq_ledger.stored_relation("settings") }} (setting, value_json, loaded_at)
    values ('{{ key }}', {{ bq_ledger.literal(tojson(value)) }}, {{ bq_ledger.wall_clock() }});
{% endmacro %}

{% macro missing_tables() %}
    {% set existing = bq_ledger.existing_stored_tables() + bq_ledger.tables_in(bq_ledger.dataset()) %}
    {% set declared = graph.sources.values() | selectattr("package_name", "eq", "bq_ledger") | map(attribute="name") %}
    {{ return(declared | reject("in", existing) | list) }}
{% endmacro %}

{% macro create_tables(names) %}
    {# `if not exists` still needs the right to create datasets. #}
    {% set schemas = adapter.list_schemas(target.database) | list if names and bq_ledger.dialect(bigquery=true, duckdb=false) else [] %}
    {% for name in names %}
        {% set table = bq_ledger.stored_table(name) %}
        {% set meta = table.config.get("meta") or {} %}
        {% set relation = bq_ledger.stored_relation(name) %}
        {% if relation.schema not in schemas %}
            {% do schemas.append(relation.schema) %} {{ bq_ledger.create_dataset(relation) }}
        {% endif %}
        {# A partition a day would only multiply the smallest table. #}
        {% set day_column = meta.get("day_column", "data_date" if "data_date" in table.columns and name != "versions") %}
        create table if not exists {{ relation }} (
        {% for column in table.columns.values() -%}
            {{ column.name }} {{ column.data_type }}
            {{- bq_ledger.described_as(column.description) if meta.get("is_gold") }}{{ ", " if not loop.last }}
        {%- endfor %}
        ) {{ bq_ledger.table_layout(day_column, meta.get("cluster_by")) }}
        {{- bq_ledger.described_as(table.description) if meta.get("is_gold") }}
        ;
        {{ bq_ledger.never_expire(relation, day_column) }}
    {% endfor %}
{% endmacro %}

{# Loads are ordered by the real time, whatever `as_of` says. #}
{% macro wall_clock() %}
    {{ return(bq_ledger.timestamp_literal(modules.datetime.datetime.now(modules.pytz.utc))) }}
{% endmacro %}
