{# DuckDB has no partitions: it skips blocks by their least and greatest values. #}
{% macro table_layout(day_column, cluster_by) %}
    {% set clauses = [
        "partition by " ~ day_column if day_column,
        "cluster by " ~ cluster_by | join(", ") if cluster_by,
    ] %}
    {{ return(bq_ledger.dialect(bigquery=clauses | select | join(" "), duckdb="")) }}
{% endmacro %}

{% macro described_as(description) %}
    {{ return(bq_ledger.dialect(bigquery=" options (description = %s)" % bq_ledger.literal(description | trim), duckdb="")) }}
{% endmacro %}

{# A dataset's default expiry would otherwise delete old days in silence. #}
{% macro never_expire(relation, is_partitioned) %}
    {{ return(bq_ledger.dialect(
        bigquery="alter table %s set options (expiration_timestamp = null%s);"
            % (relation, ", partition_expiration_days = null" if is_partitioned else ""),
        duckdb="",
    )) }}
{% endmacro %}

{# Days past a dataset's default expiry are deleted as they are written, before never_expire() can run. #}
{% macro keeping_old_days(is_partitioned) %}
    {{ return(bq_ledger.dialect(bigquery="options (partition_expiration_days = 36500)" if is_partitioned else "", duckdb="")) }}
{% endmacro %}

{# On DuckDB dbt's own transaction makes the two statements one change. #}
{% macro replace_rows(relation, condition, select) %}
    {% set merge %}
        merge into {{ relation }} as old_rows
        using ({{ select }}) as new_rows
        on false
        when not matched by source and {{ condition }} then delete
        when not matched then insert row;
    {% endset %}
    {% set delete_and_insert %}
        delete from {{ relation }} as old_rows where {{ condition }};
        insert into {{ relation }} {{ select }};
    {% endset %}
    {{ return(bq_ledger.dialect(bigquery=merge, duckdb=delete_and_insert)) }}
{% endmacro %}

{# Replace a table's rows with a query on that same table, losing no row that is inserted meanwhile. #}
{% macro rewrite_table(relation, select, condition="true") %}
    {{ return(bq_ledger.dialect(
        bigquery=bq_ledger.replace_rows(relation, condition, select),
        duckdb="create temp table rewritten as %s; %s drop table rewritten;"
            % (select, bq_ledger.replace_rows(relation, condition, "from rewritten")),
    )) }}
{% endmacro %}

{% macro all_or_nothing(statements) %}
    {{ return(bq_ledger.dialect(
        bigquery="begin transaction;\n" ~ statements ~ "\ncommit transaction;", duckdb=statements
    )) }}
{% endmacro %}

{# Contracts name one type for both warehouses, and DuckDB lacks only this one of BigQuery's. #}
{% macro declare_types() %}
    {{ return(bq_ledger.dialect(bigquery="", duckdb="create type if not exists float64 as double;")) }}
{% endmacro %}

{# BigQuery refuses `create or replace` when the partitions or clusters would differ. #}
{% macro can_replace(existing) %}
    {% if not existing.is_table or bq_ledger.dialect(bigquery=false, duckdb=true) %}
        {{ return(existing.is_table) }}
    {% endif %}
    {% set meta = model.config.meta %}
    {% set partition_by = {"field": meta.day_column, "data_type": "date"} if "day_column" in meta else none %}
    {{ return(adapter.is_replaceable(existing, adapter.parse_partition_by(partition_by), meta.get("cluster_by"))) }}
{% endmacro %}
