{# Labels are stored as one `key=value` per line. #}
{% macro has_label(labels, key, value=none) %}
    {% set line = "\n" ~ key ~ "=" ~ ("" if value is none else value ~ "\n") %}
    {{ return("strpos(%s, %s) > 0" % (labels, bq_ledger.literal(line))) }}
{% endmacro %}

{# `labels` must begin and end with a line break, as label_lines() gives them. #}
{% macro label(labels, key) %}
    {{ return("case when %s then %s end" % (
        bq_ledger.has_label(labels, key),
        bq_ledger.piece(bq_ledger.piece(labels, "\n" ~ key ~ "=", 2), "\n", 1),
    )) }}
{% endmacro %}

{% macro label_lines(labels) %} {{ return("chr(10) || %s || chr(10)" % labels) }} {% endmacro %}

{# What a name becomes as a label's value. #}
{% macro as_label(name) %}
    {{ return("substr(%s, 1, 63)" % bq_ledger.replace_matches("lower(%s)" % name, "[^a-z0-9_-]", "_")) }}
{% endmacro %}

{# dbt builds an incremental model's new rows in a table beside it. #}
{% macro without_staging_suffix(table_name) %} {{ return(bq_ledger.piece(table_name, "__dbt_tmp", 1)) }} {% endmacro %}
