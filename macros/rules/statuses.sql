{# dbt's and Dataform's statuses, each with the outcome that it stands for. #}
{% macro statuses_by_outcome() %}
    {{ return({
        "succeeded": ["success", "pass", "no-op", "reused", "SUCCEEDED"],
        "warned": ["warn"],
        "failed": ["error", "fail", "runtime error", "partial success", "FAILED"],
        "skipped": ["skipped", "SKIPPED", "DISABLED"],
        "cancelled": ["CANCELLED"],
        "running": ["PENDING", "QUEUED", "RUNNING", "CANCELING"],
    }) }}
{% endmacro %}

{% macro outcome_of(status) %}
    case
        {% for outcome, statuses in bq_ledger.statuses_by_outcome().items() -%}
            when {{ status }} in ({{ bq_ledger.literals(statuses) }}) then '{{ outcome }}'
        {% endfor -%}
    end
{% endmacro %}

{# Of two copies of a run or an action, the one that is further along has the higher number. #}
{% macro progress_of(status) %}
    case
        {{ status }} when 'PENDING' then 0 when 'QUEUED' then 1 when 'RUNNING' then 2 when 'CANCELING' then 3 else 4
    end
{% endmacro %}
