{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    copies as (
        select
            *,
            row_number() over (
                partition by tool, run_id, node_id order by {{ bq_ledger.progress_of("status") }}, loaded_at
            ) as precedence
        from {{ bq_ledger.stored("raw_node_runs") }}
        where {{ bq_ledger.in_changed_runs("raw_node_runs", "data_date") }} and not {{ bq_ledger.is_logged_task() }}
    )

select
    tool,
    run_id,
    node_id,
    {% for column in ["environment", "status", "start_time", "end_time", "duration_seconds", "row_count", "message", "job_id"] -%}
        {{ bq_ledger.last_known(column, "precedence") }} as {{ column }}{{ "," if not loop.last }}
    {% endfor %}
from copies
group by tool, run_id, node_id
