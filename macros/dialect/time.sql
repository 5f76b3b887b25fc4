{# Google bills by Pacific days. On DuckDB a timestamp holds UTC with no zone, whatever the machine's. #}
{% macro pacific_date(moment) %}
    {{ return(bq_ledger.dialect(
        bigquery="date(%s, 'America/Los_Angeles')",
        duckdb="cast(timezone('America/Los_Angeles', make_timestamptz(epoch_us(%s))) as date)",
    ) % moment) }}
{% endmacro %}

{% macro pacific_midnight(day) %}
    {{ return(bq_ledger.dialect(
        bigquery="timestamp(%s, 'America/Los_Angeles')",
        duckdb="make_timestamp(epoch_us(timezone('America/Los_Angeles', cast(%s as timestamp))))",
    ) % day) }}
{% endmacro %}

{% macro add_days(day, count) %}
    {{ return(bq_ledger.dialect(
        bigquery="date_add(%s, interval %s day)", duckdb="(%s + cast(%s as integer))"
    ) % (day, count)) }}
{% endmacro %}

{% macro days_between(first, last) %}
    {{ return(bq_ledger.dialect(bigquery="date_diff(%s, %s, day)", duckdb="(%s - %s)") % (last, first)) }}
{% endmacro %}

{% macro seconds_between(first, last) %}
    {{ return(bq_ledger.dialect(
        bigquery="((unix_micros(%s) - unix_micros(%s)) / 1e6)", duckdb="((epoch_us(%s) - epoch_us(%s)) / 1e6)"
    ) % (last, first)) }}
{% endmacro %}

{% macro timestamp_literal(moment) %}
    {{ return("timestamp '" ~ moment.astimezone(modules.pytz.utc).strftime("%Y-%m-%d %H:%M:%S.%f") ~ "'") }}
{% endmacro %}

{% macro epoch_seconds(moment) %}
    {{ return(bq_ledger.dialect(bigquery="(unix_micros(%s) / 1e6)", duckdb="(epoch_us(%s) / 1e6)") % moment) }}
{% endmacro %}

{# Hours since 1970. A Pacific day is always a whole number of them. #}
{% macro epoch_hour(seconds) %} {{ return("cast(floor(%s / 3600) as int64)" % seconds) }} {% endmacro %}

{% macro start_of_hour(epoch_hour) %}
    {{ return(bq_ledger.dialect(bigquery="timestamp_seconds(%s * 3600)", duckdb="make_timestamp(%s * 3600000000)") % epoch_hour) }}
{% endmacro %}

{% macro month_of(day) %}
    {{ return(bq_ledger.dialect(bigquery="date_trunc(%s, month)", duckdb="cast(date_trunc('month', %s) as date)") % day) }}
{% endmacro %}
