{# The warehouse's own account of its tables, for the dictionary. #}
{% macro catalog_sources() %}
    {% set sources = [] %}
    {% for table, view, loss in [
        ("raw_tables", "TABLES", "the tables that no job has touched"),
        ("raw_table_options", "TABLE_OPTIONS", "the descriptions and labels set in BigQuery"),
        ("raw_column_paths", "COLUMN_FIELD_PATHS", "the columns that nobody has documented"),
    ] %}
        {% do sources.append({
            "table": table,
            "origin": view,
            "scopes": bq_ledger.job_scopes(),
            "select": bq_ledger.select_catalog,
            "history_days": 0,
            "overlap_hours": 0,
            "every_hours": 20,
            "is_asked_for": false,
            "grant": "bigquery.tables.get and bigquery.tables.list (roles/bigquery.metadataViewer) on that project",
            "loss": loss,
        }) %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}

{# Datasets that begin with `_` hold cached results and scripts' temporary tables. #}
{% macro select_catalog(read) %}
    select
        table_catalog,
        table_schema,
        table_name,
        {{ {
        "TABLES": "table_type",
        "TABLE_OPTIONS": "option_name, option_value",
        "COLUMN_FIELD_PATHS": "field_path, data_type, description",
    }[read.origin] }}
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where
        not starts_with(table_schema, '_')
        {% if read.origin == "TABLE_OPTIONS" %} and option_name in ('description', 'labels') {% endif %}
{% endmacro %}
