{#
  Run statements and a last query that has a column `problem`. Jinja cannot catch an error, so
  BigQuery does, and gives it as the problem. It rolls back a transaction that a script leaves open.
#}
{% macro attempt(statements, answer="select cast(null as string) as problem") %}
    {% set caught %}
        begin
            {{ statements }}
            {{ answer }};
        exception when error then
            select @@error.message as problem;
        end
    {% endset %}
    {% set in_transaction %} begin transaction; {{ statements }} commit; {{ answer }} {% endset %}
    {{ return(run_query(bq_ledger.dialect(bigquery=caught, duckdb=in_transaction))) }}
{% endmacro %}

{# DuckDB cannot catch an error, so whatever would make it refuse a write is asked about first. #}
{% macro foreseen_problem() %}
    {% if bq_ledger.dialect(bigquery=true, duckdb=false) %} {{ return(none) }} {% endif %}
    {% set modes = run_query("select readonly from duckdb_databases() where database_name = " ~ bq_ledger.literal(target.database)) %}
    {% if modes and modes[0][0] %} {{ return("the database is open read-only") }} {% endif %}
    {% set format = bq_ledger.read_stored_settings().get("format", 0) %}
    {{ return(bq_ledger.newer_format_message() % format if format > bq_ledger.stored_format() else none) }}
{% endmacro %}

{# For an attempt: on BigQuery even reading the settings may be refused. #}
{% macro stop_at_newer_format() %}
    {% set check %}
        select error(format('{{ bq_ledger.newer_format_message() }}', value_json))
        from {{ bq_ledger.stored_relation("settings") }}
        where setting = 'format' and safe_cast(value_json as int64) > {{ bq_ledger.stored_format() }};
    {% endset %}
    {{ return(bq_ledger.dialect(bigquery=check, duckdb="")) }}
{% endmacro %}
