{#
  dbt's own tests would scan all of a job-sized table on each build. Given a `day_column`, these
  read only recent days on BigQuery. On DuckDB reading is free, so they read everything.
#}
{% macro in_tested_days(day_column) %}
    {% set recent = "%s >= %s" % (day_column, bq_ledger.today(days_ago=bq_ledger.setting("test_days"))) %}
    {{ return(bq_ledger.dialect(bigquery=recent if day_column else "true", duckdb="true")) }}
{% endmacro %}

{# Amounts that should cancel do not, beyond what adding floats in another order explains. #}
{% macro is_unbalanced(amount) %}
    {{ return("abs(sum(%s)) > 1e-6 + 1e-11 * sum(abs(%s))" % (amount, amount)) }}
{% endmacro %}

{#
  dbt ties a test to the host's model, if the host has one of the same name, and so runs it with the
  host's own selection. Then the ledger may not be built, and there is nothing to test.
#}
{% macro on_tested_model() %}
    {% set name = model.file_key_name.split(".")[1] %}
    {% set tested = ref("bq_ledger", name) %}
    {% set is_strayed = execute and "model.%s.%s" % (project_name, name) in model.depends_on.nodes and project_name != "bq_ledger" %}
    {% set query = caller(tested) %}
    {{ "select 1 as nothing limit 0" if is_strayed and name not in bq_ledger.tables_in(bq_ledger.dataset()) else query }}
{% endmacro %}

{# For a test to compare with. A ref would also run the test whenever just that model is selected. #}
{% macro upstream_gold(name) %}
    {# `--empty` hides the rows of a ref, and so must hide these. #}
    {% set limit = 0 if invocation_args_dict.get("empty") else none %}
    {{ return(api.Relation.create(database=target.database, schema=bq_ledger.dataset(), identifier=name, limit=limit)) }}
{% endmacro %}

{# The columns identify a row. The first `required` of them, by default all, are never null. #}
{% test ledger_key(model, columns, required=none, day_column=none) %}
    {% call(tested) bq_ledger.on_tested_model() %}
        select {{ columns | join(", ") }}
        from {{ tested }}
        where {{ bq_ledger.in_tested_days(day_column) }}
        group by {{ columns | join(", ") }}
        having count(*) > 1 or {{ columns[:required] | join(" is null or ") }} is null
    {% endcall %}
{% endtest %}

{# `values` maps each column to the values that it may hold. One scan checks them all. #}
{% test ledger_accepted_values(model, values, day_column=none) %}
    {% call(tested) bq_ledger.on_tested_model() %}
        select distinct {{ values | join(", ") }}
        from {{ tested }}
        where {{ bq_ledger.in_tested_days(day_column) }} and (
            {% for column, accepted in values.items() %}
                {{ "or" if not loop.first }} {{ column }} not in ({{ bq_ledger.literals(accepted) }})
            {% endfor %}
        )
    {% endcall %}
{% endtest %}

{# Each day's cost is that of the day's jobs, or of another table that sums to them. #}
{% test ledger_sums_to_jobs(model, total="ledger_jobs") %}
    {% call(tested) bq_ledger.on_tested_model() %}
        with costs as (
            select billing_date, cost_usd
            from {{ tested }}
            where {{ bq_ledger.in_tested_days("billing_date") }}
            union all
            select billing_date, -cost_usd
            from {{ bq_ledger.upstream_gold(total) }}
            where {{ bq_ledger.in_tested_days("billing_date") }}
        )

        select billing_date, sum(cost_usd) as difference_usd
        from costs
        group by billing_date
        having {{ bq_ledger.is_unbalanced("cost_usd") }}
    {% endcall %}
{% endtest %}
