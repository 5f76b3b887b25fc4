{# A JavaScript logger's table, if the `task_log` setting names one. #}
{% macro task_log_source() %}
    {{ return({
        "table": "raw_node_runs",
        "origin": bq_ledger.setting("task_log"),
        "scopes": bq_ledger.named_table_scopes("task_log"),
        "select": bq_ledger.select_task_log,
        "history_days": 180,
        "overlap_hours": 24,
        "lag_days": 30,
        "every_hours": 20,
        "is_asked_for": true,
        "grant": "bigquery.tables.getData (roles/bigquery.dataViewer) on that table",
        "loss": "the logged tasks",
    }) }}
{% endmacro %}

{# Each team declares its own table, hence the casts. `comments` may hold people's data, so it is never read. #}
{% macro select_task_log(read) %}
    select
        *,
        'dataform' as tool,
        min(coalesce(start_time, end_time, logged_at)) over (partition by run_id) as run_start_time,
        {% for column in ["environment", "message", "job_project_id", "job_location"] -%}
            cast(null as string) as {{ column }}{{ "," if not loop.last }}
        {% endfor %}
    from
        (
            select
                cast(run_id as string) as run_id,
                'task:' || task_name as node_id,
                cast(task_index as int64) as task_index,
                task_description as description,
                action as status,
                cast(start_time as timestamp) as start_time,
                cast(end_time as timestamp) as end_time,
                cast(duration_seconds as float64) as duration_seconds,
                cast(row_count as int64) as row_count,
                job_id,
                cast(created_timestamp as timestamp) as logged_at
            from `{{ read.origin }}`
            where {{ bq_ledger.in_periods(read, "cast(created_timestamp as timestamp)") }}
        )
    where run_id is not null and node_id is not null
{% endmacro %}
