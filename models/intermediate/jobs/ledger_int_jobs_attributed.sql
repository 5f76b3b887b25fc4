{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set claim_days = bq_ledger.in_changed_days("raw_node_runs", "data_date", before=bq_ledger.job_span_days()) %}

with
    jobs as (select * from {{ ref("bq_ledger", "ledger_int_jobs_marked") }}),

    node_keys as (
        select *
        from {{ ref("bq_ledger", "ledger_int_node_keys") }}
        where {{ bq_ledger.up_to_changed_days("ledger_int_node_keys") }}
    ),

    -- A job id that a dbt result or a Dataform action claims. Dataform does not say where it ran.
    claims as (
        select job_id, job_project_id, lower(job_location) as job_location, tool, run_id, node_id, environment
        from {{ bq_ledger.stored("raw_node_runs") }}
        where {{ claim_days }} and job_id is not null and not {{ bq_ledger.is_logged_task() }}
        qualify
            row_number() over (partition by job_id order by run_id, node_id, environment is null, loaded_at desc) = 1
    ),

    task_claims as ({{ bq_ledger.task_claims(claim_days) }}),

    with_evidence as (
        select
            jobs.*,
            claims.tool as claimed_tool,
            claims.run_id as claimed_run_id,
            claims.node_id as claimed_node_id,
            claims.environment as claimed_environment,
            coalesce(job_task.run_id, script_task.run_id) as task_run_id,
            coalesce(job_task.node_id, script_task.node_id) as task_node_id,
            by_label.node_id as labelled_node_id,
            by_label.environment as labelled_environment,
            -- A mark outranks the table, so someone who writes to a model's table by hand is not that model.
            case
                when coalesce(jobs.marked_tool, by_table.tool) = by_table.tool then by_table.node_id
            end as table_node_id,
            by_table.tool as table_tool,
            by_table.environment as table_environment
        from jobs
        left join
            claims
            on jobs.root_job_id = claims.job_id
            and coalesce(claims.job_project_id, jobs.project_id) = jobs.project_id
            and coalesce(claims.job_location, jobs.location) = jobs.location
            {{ bq_ledger.join_task_claims() }}
        left join
            node_keys as by_label
            on by_label.key_kind = 'label'
            and jobs.label_node = by_label.node_key
            and jobs.marked_tool = by_label.tool
        left join
            node_keys as by_table
            on by_table.key_kind = 'table'
            and by_table.node_key = coalesce(
                {{ bq_ledger.without_staging_suffix("jobs.written_table") }},
                case when jobs.marked_tool = 'dataform' then jobs.script_table end
            )
    ),

    -- A logged task takes no job from a known node, whose history and team depend on it.
    with_tasks as (
        select
            *,
            task_node_id is not null
            and coalesce(claimed_node_id, marked_node_id, labelled_node_id, table_node_id) is null as is_task_job
        from with_evidence
    ),

    attributed as (
        select
            *,
            coalesce(
                case when is_task_job then 'dataform' else claimed_tool end,
                marked_tool,
                case when table_node_id is not null then table_tool end,
                'other'
            ) as tool,
            coalesce(
                case when is_task_job then task_node_id else claimed_node_id end,
                marked_node_id,
                labelled_node_id,
                table_node_id,
                -- With no known node, the label or the table still tells one node from another.
                case when marked_tool in ('dbt', 'dataform') then label_node end,
                case when marked_tool = 'dataform' then coalesce(written_table, script_table) end
            ) as node_id,
            case when is_task_job then task_run_id else coalesce(claimed_run_id, marked_run_id) end as run_id,
            coalesce(
                claimed_environment,
                marked_environment,
                labelled_environment,
                case
                    when table_node_id is not null and coalesce(claimed_node_id, marked_node_id) is null
                    then table_environment
                end
            ) as environment,
            case
                when claimed_node_id is not null or is_task_job
                then 'job_id'
                when coalesce(marked_node_id, labelled_node_id) is null and table_node_id is not null
                then 'destination_table'
                else coalesce(marked_by, 'none')
            end as attributed_by
        from with_tasks
    )

select attributed.*, by_id.declared_team
from attributed
left join node_keys as by_id on by_id.key_kind = 'id' and attributed.node_id = by_id.node_key
