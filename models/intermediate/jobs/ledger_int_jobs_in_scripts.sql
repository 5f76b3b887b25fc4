{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set marks = [
    "label_node", "comment_tool", "comment_node_id", "comment_run_id", "comment_environment", "comment_version",
] %}

with
    jobs as (
        select
            *,
            coalesce(parent_job_id, job_id) as root_job_id,
            -- Query results and a script's temporary tables go to datasets that begin with `_`.
            case
                when {{ bq_ledger.matches("destination_table", "\\.[^_.][^.]*\\.[^.]*$") }}
                then {{ bq_ledger.piece("destination_table", "$", 1) }}
            end as written_table
        from {{ ref("bq_ledger", "ledger_int_jobs_merged") }}
    ),

    scripts as (
        select
            project_id,
            location,
            parent_job_id as root_job_id,
            min(case when written_table is not null then billing_date end) as first_write_date,
            substr(min(cast(billing_date as string) || written_table), 11) as first_written_table
        from jobs
        where parent_job_id is not null
        group by project_id, location, parent_job_id
    ),

    parents as (
        select project_id, location, job_id, creation_time, labels, {{ marks | join(", ") }}
        from jobs
        where parent_job_id is null and {{ bq_ledger.may_be_script() }}
    )

select
    jobs.{{ bq_ledger.all_except((marks + ["labels"]) | join(", ")) }},
    jobs.parent_job_id is null and scripts.root_job_id is not null and {{ bq_ledger.may_be_script() }} as has_children,
    -- Only writes up to the job's own day count: later days are not read when that day is built.
    case when scripts.first_write_date <= jobs.billing_date then scripts.first_written_table end as script_table,
    coalesce(parents.creation_time, jobs.creation_time) as root_creation_time,
    {{ bq_ledger.label_lines("coalesce(parents.labels || chr(10) || jobs.labels, parents.labels, jobs.labels)") }}
    as labels,
    {%- for mark in marks %}
        coalesce(parents.{{ mark }}, jobs.{{ mark }}) as {{ mark }}{{ "," if not loop.last }}
    {%- endfor %}
from jobs
left join
    scripts
    on jobs.project_id = scripts.project_id
    and jobs.location = scripts.location
    and jobs.root_job_id = scripts.root_job_id
left join
    parents
    on jobs.project_id = parents.project_id
    and jobs.location = parents.location
    and jobs.parent_job_id = parents.job_id
