{# Both warehouses use RE2, so each pattern is written once and passed as plain text. #}
{% macro matches(text, pattern) %}
    {{ return(bq_ledger.dialect(bigquery="regexp_contains(%s, %s)", duckdb="regexp_matches(%s, %s)")
        % (text, bq_ledger.literal(pattern))) }}
{% endmacro %}

{# The whole match, or null. A pattern with no group is several times faster on DuckDB. #}
{% macro first_match(text, pattern) %}
    {{ return("nullif(regexp_extract(%s, %s), '')" % (text, bq_ledger.literal(pattern))) }}
{% endmacro %}

{# What the pattern's one group matched, or null. #}
{% macro first_group(text, pattern) %}
    {{ return(bq_ledger.dialect(
        bigquery="nullif(regexp_extract(%s, %s), '')", duckdb="nullif(regexp_extract(%s, %s, 1), '')"
    ) % (text, bq_ledger.literal(pattern))) }}
{% endmacro %}

{% macro replace_matches(text, pattern, replacement) %}
    {{ return(bq_ledger.dialect(
        bigquery="regexp_replace(%s, %s, %s)", duckdb="regexp_replace(%s, %s, %s, 'g')"
    ) % (text, bq_ledger.literal(pattern), bq_ledger.literal(replacement))) }}
{% endmacro %}

{# The nth piece, counted from 1, or null. #}
{% macro piece(text, separator, position) %}
    {{ return(bq_ledger.dialect(
        bigquery="nullif(split(%s, %s)[safe_ordinal(%s)], '')", duckdb="nullif(split_part(%s, %s, %s), '')"
    ) % (text, bq_ledger.literal(separator), position)) }}
{% endmacro %}

{# A top-level field of JSON text; null where the text is not JSON. #}
{% macro json_field(text, key) %}
    {{ return(bq_ledger.dialect(
        bigquery="json_value(safe.parse_json(%s), '$.%s')" % (text, key),
        duckdb="case when json_valid(%s) then json_extract_string(%s, '$.%s') end" % (text, text, key),
    )) }}
{% endmacro %}

{% macro md5_hex(text) %}
    {{ return(bq_ledger.dialect(bigquery="to_hex(md5(%s))", duckdb="md5(%s)") % text) }}
{% endmacro %}

{# For a join: one row per match of a pattern that has no group. #}
{% macro each_match(text, pattern, name) %}
    {% set matches = "unnest(regexp_extract_all(%s, %s))" % (text, bq_ledger.literal(pattern)) %}
    {{ return(matches ~ bq_ledger.dialect(bigquery=" as " ~ name, duckdb=" as each_%s(%s)" % (name, name))) }}
{% endmacro %}

{# A number with commas between its thousands. #}
{% macro number_text(number, decimals) %}
    {% set pattern = bq_ledger.dialect(bigquery="%%'.%sf", duckdb="%%,.%sf") % decimals %}
    {{ return("%s(%s, round(cast(%s as float64), %s))" % (
        bq_ledger.dialect(bigquery="format", duckdb="printf"), bq_ledger.literal(pattern), number, decimals
    )) }}
{% endmacro %}

{# An amount as people read it, such as $1,234.50. #}
{% macro dollars_text(amount) %} {{ return("('$' || %s)" % bq_ledger.number_text(amount, 2)) }} {% endmacro %}
