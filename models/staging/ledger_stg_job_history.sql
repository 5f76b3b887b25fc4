{{
    config(
        materialized="ledger_step",
        enabled=bq_ledger.is_enabled(),
        post_hook="{{ bq_ledger.keep('job_history') }}",
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_jobs") }}
{%- set action_label = "dataform_workflow_execution_action_id_" %}

with
    scripts as (
        select distinct project_id || ' ' || parent_job_id as script_key
        from {{ bq_ledger.stored("raw_jobs") }}
        where {{ bq_ledger.in_new_loads("raw_jobs") }} and parent_job_id is not null
    ),

    new_jobs as (
        select
            *,
            project_id || ' ' || job_id in (select script_key from scripts)
            and {{ bq_ledger.may_be_script("upper(statement_type)") }} as has_children,
            {{ bq_ledger.label_lines("labels") }} as label_lines,
            -- An export without the column lists finished jobs, unless nothing shows an end.
            coalesce(
                upper(state),
                case
                    when end_time is null and total_bytes_billed is null and total_slot_ms is null
                    then 'RUNNING'
                    else 'DONE'
                end
            ) as known_state,
            {{ bq_ledger.first_comments("query") }} as first_comments,
            {{ bq_ledger.last_comment("query") }} as last_comment
        from {{ bq_ledger.stored("raw_jobs") }}
        where {{ bq_ledger.in_new_loads("raw_jobs") }}
    ),

    with_days as (
        select
            *,
            {{ bq_ledger.pacific_date("creation_time") }} as creation_date,
            {{
                bq_ledger.pacific_date(
                    "coalesce(case when known_state = 'DONE' then end_time end, creation_time, start_time, end_time)"
                )
            }} as billing_date,
            {{ bq_ledger.comment_json("first_comments", "last_comment") }} as comment_json
        from new_jobs
    ),

    with_tool as (
        select
            *,
            case
                when {{ bq_ledger.json_field("comment_json", "app") }} = 'dbt'
                then 'dbt'
                when strpos(first_comments, 'SQLMESH_') > 0
                then 'sqlmesh'
                when strpos(first_comments, '-- Metabase::') > 0
                then 'metabase'
                when strpos(first_comments, '-- Looker Query Context') > 0
                then 'looker'
                when strpos(last_comment, '-- Hex query metadata:') = 1
                then 'hex'
                when strpos(coalesce(last_comment, first_comments), 'tableau-query-origins') > 0
                then 'tableau'
            end as comment_tool,
            -- With no creation time, the job may have begun on any of the days that are read together.
            coalesce(creation_date, {{ bq_ledger.add_days("billing_date", -bq_ledger.job_span_days()) }}) as first_date
        from with_days
    ),

    sightings as (
        select
            load_id,
            loaded_at,
            first_date,
            billing_date,

            project_id,
            lower(location) as location,
            job_id,
            parent_job_id,
            creation_time,
            start_time,
            end_time,
            known_state as state,
            upper(job_type) as job_type,
            upper(statement_type) as statement_type,
            user_email,

            cache_hit,
            total_bytes_processed,
            total_bytes_billed,
            total_slot_ms,
            reservation_id,
            upper(edition) as edition,
            transaction_id,
            referenced_tables,
            destination_table,
            inserted_row_count,
            updated_row_count,
            deleted_row_count,
            output_row_count,
            error_reason,
            {{ bq_ledger.mask_message("error_message") }} as error_message,

            query is not null as has_query,
            query_hash,
            -- Hashing is the dearest step, so it is skipped for jobs that carry no cost.
            case
                when query_hash is null and cache_hit is not true and not has_children
                then {{ bq_ledger.hash_without_literals("query") }}
            end as text_hash,

            labels,
            coalesce(
                trim({{ bq_ledger.label("label_lines", "node_id") }}, '_'),
                {{ bq_ledger.label("label_lines", action_label ~ "database") }}
                || '.'
                || {{ bq_ledger.label("label_lines", action_label ~ "schema") }}
                || '.'
                || {{ bq_ledger.label("label_lines", action_label ~ "name") }}
            ) as label_node,
            comment_tool,
            case
                comment_tool
                when 'dbt'
                then {{ bq_ledger.json_field("comment_json", "node_id") }}
                when 'hex'
                then 'hex:' || {{ bq_ledger.json_field("comment_json", "project_id") }}
                when 'metabase'
                then 'metabase:' || {{ bq_ledger.first_group("first_comments", "(?i)dashboardID: (\\d+)") }}
            end as comment_node_id,
            case
                when comment_tool = 'sqlmesh'
                then {{ bq_ledger.first_group("first_comments", "SQLMESH_(?:PLAN|RUN): ([\\w-]+)") }}
            end as comment_run_id,
            case
                when comment_tool = 'dbt' then {{ bq_ledger.json_field("comment_json", "target_name") }}
            end as comment_environment,
            case
                when comment_tool = 'dbt' then {{ bq_ledger.json_field("comment_json", "dbt_version") }}
            end as comment_version
        from with_tool
    ),

    copies as (
        select false as is_second
        union all
        select true
    )

-- A job that outlasts the days read together is filed twice: where it began and where it is billed.
select
    {{ bq_ledger.all_except("first_date, is_second") }},
    case when is_second then billing_date else first_date end as data_date
from sightings
cross join copies
where
    not is_second
    or {{ bq_ledger.days_between("first_date", "billing_date") }} not between 0
    and {{ bq_ledger.job_span_days() }}
