{#
  The rows that ledger_dbt_job_log lacks of these jobs, looking only at the log's `days`.
  A script never carries usage: its row cannot be changed when its children show up later.
#}
{% macro unlogged_jobs(jobs, days) %}
    {% set usage = [
        "total_bytes_processed", "total_bytes_billed", "total_slot_ms",
        "inserted_row_count", "updated_row_count", "deleted_row_count",
    ] %}
    select
        {% for column in (bq_ledger.stored_columns("ledger_dbt_job_log") if execute else []) -%}
            {% if column in usage -%}
                case
                    when statement_type = 'SCRIPT'
                    then {{ 0 if column.startswith("total") else "null" }}
                    else {{ column }}
                end as
            {%- elif column == "invocation_id" -%} run_id as
            {%- endif %} {{ column }}{{ "," if not loop.last }}
        {% endfor %}
    from {{ jobs }}
    left join
        (
            select project_id, location, job_id, true as is_logged
            from {{ bq_ledger.stored_relation("ledger_dbt_job_log") }}
            where {{ days }}
        ) as logged using (project_id, location, job_id)
    where is_logged is null
{% endmacro %}

{% macro add_to_job_log(select) %}
    {{ bq_ledger.insert_rows("ledger_dbt_job_log", {}, bq_ledger.stored_columns("ledger_dbt_job_log"), select) }}
{% endmacro %}

{# A step's post-hook: add the step's rows to the log, for the days whose jobs or runs have changed. #}
{% macro complete_job_log() %}
    {% if not execute or bq_ledger.is_rehearsal() %} {{ return("") }} {% endif %}
    {% set changes = bq_ledger.outstanding_changes("ledger_dbt_job_log", model.compiled_code) %}
    {% set days = changes | map("first") | select | sort %}
    {% if days %}
        {{ bq_ledger.without_double_entries(days) }}
        {{ bq_ledger.add_to_job_log(bq_ledger.with_literal_bounds(model.compiled_code, days)) }}
    {% endif %}
    {{ bq_ledger.record_changes("ledger_dbt_job_log", changes) }}
{% endmacro %}

{# BigQuery's inserts never conflict, so two builds at one instant can both add a late job. #}
{% macro without_double_entries(days) %}
    {% set job_log = bq_ledger.stored_relation("ledger_dbt_job_log") %}
    {% set doubled = run_query(
        "select distinct cast(billing_date as string) from %s where %s group by billing_date, project_id, location, job_id having count(*) > 1"
        % (job_log, bq_ledger.within_days("billing_date", days))
    ) | map("first") | sort %}
    {% if doubled %}
        {% set single %}
            select * from {{ job_log }}
            where {{ bq_ledger.within_days("billing_date", doubled) }}
            qualify row_number() over (partition by project_id, location, job_id order by node_id nulls last) = 1
        {% endset %}
        {{ bq_ledger.rewrite_table(job_log, single, bq_ledger.within_days("old_rows.billing_date", doubled)) }}
    {% endif %}
{% endmacro %}
