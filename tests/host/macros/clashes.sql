{% macro generate_schema_name(custom_schema_name, node) %}{{ "shop_" ~ (custom_schema_name or "marts") }}{% endmacro %}

{% macro generate_alias_name(custom_alias_name, node) %}{{ "t_" ~ (custom_alias_name or node.name) }}{% endmacro %}

{% macro clash() %}{% do exceptions.raise_compiler_error("the package called one of the host's macros") %}{% endmacro %}

{% macro literal(text) %}{{ clash() }}{% endmacro %}
{% macro default__literal(text) %}{{ clash() }}{% endmacro %}
{% macro dialect(bigquery, duckdb) %}{{ clash() }}{% endmacro %}
{% macro default__dialect(bigquery, duckdb) %}{{ clash() }}{% endmacro %}
{% macro setting(key) %}{{ clash() }}{% endmacro %}
{% macro dataset() %}{{ clash() }}{% endmacro %}
{% macro stored(name) %}{{ clash() }}{% endmacro %}
{% macro keep(name) %}{{ clash() }}{% endmacro %}
{% macro is_enabled() %}{{ clash() }}{% endmacro %}
{% macro log_run(results) %}{{ clash() }}{% endmacro %}
{% macro warn(message) %}{{ clash() }}{% endmacro %}
