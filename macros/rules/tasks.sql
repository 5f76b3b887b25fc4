{# A row of raw_node_runs that a JavaScript logger wrote. #}
{% macro is_logged_task() %} {{ return("starts_with(node_id, 'task:')") }} {% endmacro %}

{# One row per logged task, whether the logger wrote one row for it or one at each end. #}
{% macro logged_tasks(bounds, by_day=false) %}
    {%- set is_start = bq_ledger.matches("status", "(?i)^(task.)?(start(ed)?|begin|running)$") %}
    {%- set is_end = bq_ledger.matches("status", "(?i)^(task.)?(end(ed)?|finish(ed)?|completed?|done|success|succeeded)$") %}
    {%- set is_failure = bq_ledger.matches("status", "(?i)^(task.)?(error|fail(ed|ure)?)$") %}
    select
        run_id,
        node_id,
        task_index,
        {{ "data_date," if by_day }}
        max(description) as description,
        case max(progress) when 0 then 'RUNNING' when 1 then 'SUCCEEDED' else 'FAILED' end as status,
        min(case when progress = 0 then coalesce(start_time, logged_at) else start_time end) as start_time,
        max(case when progress > 0 then coalesce(end_time, logged_at) end) as end_time,
        max(case when progress > 0 then duration_seconds end) as duration_seconds,
        max(case when progress > 0 then row_count end) as row_count,
        -- A start row can only know the job before the task's own, or the script.
        coalesce(max(case when progress > 0 then nullif(job_id, '') end), max(nullif(job_id, ''))) as job_reference
    from
        (
            select
                *,
                case
                    when {{ is_failure }}
                    then 2
                    when {{ is_end }} or end_time > start_time
                    then 1
                    when {{ is_start }} or (end_time is null and duration_seconds is null)
                    then 0
                    else 1
                end as progress
            from {{ bq_ledger.stored("raw_node_runs") }}
            where {{ bounds }} and {{ bq_ledger.is_logged_task() }}
        ) as logged
    group by run_id, node_id, task_index {{ ", data_date" if by_day }}
{% endmacro %}

{# The id in `project:location.id`, or a bare one. #}
{% macro referenced_job_id() %} {{ return(bq_ledger.first_match("job_reference", "[^.:]+$")) }} {% endmacro %}

{# Tasks that share a script divide its time with no gap or overlap, each from its start to the next one's. #}
{% macro task_claims(bounds) %}
    {%- set in_turn = "over (partition by job_id order by began, task_index nulls last, run_id, node_id)" %}
    select
        *,
        case when row_number() {{ in_turn }} > 1 then began end as claimed_from,
        lead(began) {{ in_turn }} as claimed_until
    from
        (
            select
                run_id,
                node_id,
                task_index,
                coalesce(start_time, end_time) as began,
                {{ bq_ledger.referenced_job_id() }} as job_id,
                {{ bq_ledger.first_group("job_reference", "^(.+):") }} as job_project_id,
                lower({{ bq_ledger.first_group("job_reference", "([^.:]+)\\.[^.:]+$") }}) as job_location
            from ({{ bq_ledger.logged_tasks(bounds) }}) as tasks
        ) as referenced
    where job_id is not null and began is not null
{% endmacro %}

{# Joins `jobs` to `task_claims`: as `job_task` by the job's own id, or else as `script_task` by its script's. #}
{% macro join_task_claims() %}
    {%- set created = "coalesce(jobs.creation_time, jobs.start_time, jobs.end_time)" %}
    {%- for task, id in [("job_task", "job_id"), ("script_task", "parent_job_id")] %}
        left join
            task_claims as {{ task }}
            on jobs.{{ id }} = {{ task }}.job_id
            and coalesce({{ task }}.job_project_id, jobs.project_id) = jobs.project_id
            and coalesce({{ task }}.job_location, jobs.location) = jobs.location
            and coalesce({{ created }} >= {{ task }}.claimed_from, true)
            and coalesce({{ created }} < {{ task }}.claimed_until, {{ task }}.claimed_until is null)
    {%- endfor %}
{% endmacro %}
