{#
  The one test of the warehouse's type. adapter.dispatch would look in the host project first,
  where a macro of the same name would silently replace ours.
#}
{% macro dialect(bigquery, duckdb) %}
    {% if target.type not in ["bigquery", "duckdb"] %}
        {% do exceptions.raise_compiler_error(
            "bq_ledger runs on BigQuery and DuckDB, not on " ~ target.type
        ) %}
    {% endif %}
    {{ return(bigquery if target.type == "bigquery" else duckdb) }}
{% endmacro %}

{# Any text as a string literal. `/*` is escaped so that text cannot pass for a bound's marker. #}
{% macro literal(text) %}
    {% if text is none %} {{ return("cast(null as string)") }} {% endif %}
    {% set escaped = (text | string).replace("\\", "\\\\").replace("'", "\\'") %}
    {% set escaped = escaped.replace("\n", "\\n").replace("\r", "\\r") %}
    {% set escaped = escaped.replace("\x00", "").replace("/*", "/\\x2a") %}
    {{ return(bq_ledger.dialect(bigquery="'", duckdb="e'") ~ escaped ~ "'") }}
{% endmacro %}

{% macro literals(texts) %}
    {% set quoted = [] %}
    {% for text in texts %} {% do quoted.append(bq_ledger.literal(text)) %} {% endfor %}
    {{ return(quoted | join(", ") or "cast(null as string)") }}
{% endmacro %}

{# The value in the row that ranks highest among those that have one. #}
{% macro last_known(value, rank) %}
    {{ return(bq_ledger.dialect(
        bigquery="array_agg(%s ignore nulls order by %s desc limit 1)[safe_offset(0)]",
        duckdb="arg_max(%s, %s)",
    ) % (value, rank)) }}
{% endmacro %}

{# For a join: one row per integer from first to last, in a column of the given name. #}
{% macro each_integer(first, last, name) %}
    {{ return(bq_ledger.dialect(
        bigquery="unnest(generate_array(%s, %s)) as %s" % (first, last, name),
        duckdb="unnest(generate_series(%s, %s)) as each_%s(%s)" % (first, last, name, name),
    )) }}
{% endmacro %}

{# For a join: one row per item of a comma-separated list, and none for a null list. #}
{% macro each_item(items, name) %}
    {{ return(bq_ledger.dialect(
        bigquery="unnest(split(%s, ',')) as %s" % (items, name),
        duckdb="unnest(string_split(%s, ',')) as each_%s(%s)" % (items, name, name),
    )) }}
{% endmacro %}

{# A 64-bit hash for versions. It need not be stable: a new hash only causes a rebuild. #}
{% macro fingerprint(text) %}
    {{ return(bq_ledger.dialect(
        bigquery="farm_fingerprint(%s)", duckdb="cast(hash(%s) >> 1 as int64)"
    ) % text) }}
{% endmacro %}

{% macro row_text(table_alias) %}
    {{ return(bq_ledger.dialect(bigquery="to_json_string(%s)", duckdb="cast(%s as string)") % table_alias) }}
{% endmacro %}

{% macro all_except(columns) %}
    {{ return(bq_ledger.dialect(bigquery="* except (%s)", duckdb="* exclude (%s)") % columns) }}
{% endmacro %}

{# DuckDB sums integers into 128 bits, which a contract would not take for int64. #}
{% macro total(integers) %} {{ return("cast(sum(%s) as int64)" % integers) }} {% endmacro %}

{% macro count_if(condition) %} {{ return("count(case when %s then 1 end)" % condition) }} {% endmacro %}
