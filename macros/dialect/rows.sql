{#
  Lists of values as queries, each within BigQuery's limit of 1,024K characters. Each holds one
  JSON literal: quoting thousands of values one by one is slow in Jinja and in the warehouse.
#}
{% macro select_rows(table_name, columns, rows) %}
    {% set declared = bq_ledger.stored_table(table_name).columns %}
    {% set field = bq_ledger.dialect(bigquery="json_value(item, '$[%s]')", duckdb="json_extract_string(item, '$[%s]')") %}
    {% set items = bq_ledger.dialect(
        bigquery="unnest(json_query_array(%s)) as item", duckdb="unnest(json_extract(%s, '$[*]')) as items(item)"
    ) %}
    {% set selects = [] %}
    {% for text in bq_ledger.json_literals(rows) %}
        {% set select %}
            select
                {% for name in columns -%}
                    cast({{ field % loop.index0 }} as {{ declared[name].data_type }}) as {{ name }}{{ "," if not loop.last }}
                {% endfor %}
            from {{ items % text }}
        {% endset %}
        {% do selects.append(select) %}
    {% endfor %}
    {{ return(selects) }}
{% endmacro %}

{# tojson writes ASCII, so lengths are bytes too. #}
{% macro json_literals(rows) %}
    {% set most_characters = 800000 %}
    {% set text = bq_ledger.literal(tojson(rows)) %}
    {% if text | length <= most_characters %} {{ return([text] if rows else []) }} {% endif %}
    {% if rows | length == 1 %} {{ return([bq_ledger.literal(tojson([bq_ledger.cut_short(rows[0])]))]) }} {% endif %}
    {% set literals = [] %}
    {% for part in rows | slice([text | length // most_characters + 1, rows | length] | min) %}
        {% do literals.extend(bq_ledger.json_literals(part)) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}

{# A long text ends before its first quote, because masking cannot find half of a quoted value. #}
{% macro cut_short(row) %}
    {% set values = [] %}
    {% for value in row %}
        {% set is_long = value is string and value | length > 4000 %}
        {% do values.append(modules.re.match("[^\"']{0,4000}", value).group() ~ "..." if is_long else value) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}

{# Add a query's rows to a stored table. `shared` gives the SQL of the columns that all rows share. #}
{% macro insert_rows(table_name, shared, columns, select) %}
    insert into {{ bq_ledger.stored_relation(table_name) }} ({{ (shared | list + columns) | join(", ") }})
    select {{ (shared.values() | list + columns) | join(", ") }} from ({{ select }}) as new_rows;
{% endmacro %}
