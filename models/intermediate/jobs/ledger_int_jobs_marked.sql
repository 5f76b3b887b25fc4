{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set tools_by_label = [
    ("dbt", "dbt_invocation_id", none),
    ("dbt", "app", "dbt"),
    ("dbt", "app", "_dbt_"),
    ("dataform", "dataform_workflow_execution_id", none),
    ("dataform", "dataform_repository_id", none),
    ("bq_ledger", "bq_ledger", none),
    ("scheduled_query", "data_source_id", "scheduled_query"),
    ("looker_studio", "requestor", "looker_studio"),
    ("looker", "looker-context-instance_slug", none),
    ("looker", "looker-context-history_slug", none),
    ("looker", "looker-context-user_id", none),
    ("airflow", "airflow-dag", none),
    ("sqlmesh", "sqlmesh_plan", none),
    ("sqlmesh", "sqlmesh_run", none),
    ("mcp", "goog-mcp-server", none),
] %}
{%- set tools_by_job_prefix = [
    ("dataform", "dataform-"),
    ("scheduled_query", "scheduled_query_"),
    ("data_transfer", "bqts_"),
    ("connected_sheets", "sheets_dataconnector"),
    ("airflow", "airflow_"),
    ("console", "bquxjob_"),
    ("bq_cli", "bqjob_r"),
] %}
{%- set background_work = "materialized_view_refresh|metadata_cache_refresh|queueworker_cdc_background" %}

with
    jobs as (
        select
            *,
            case
                {%- for tool, key, value in tools_by_label %}
                    when {{ bq_ledger.has_label("labels", key, value) }} then '{{ tool }}'
                {%- endfor %}
            end as label_tool,
            case
                {%- for tool, prefix in tools_by_job_prefix %}
                    when starts_with(root_job_id, '{{ prefix }}') then '{{ tool }}'
                {%- endfor %}
                when {{ bq_ledger.matches("root_job_id", background_work) }}
                then 'bigquery'
            end as prefix_tool
        from {{ ref("bq_ledger", "ledger_int_jobs_in_scripts") }}
    ),

    with_tool as (
        select
            *,
            case
                when comment_tool = 'dbt' then 'dbt' else coalesce(label_tool, comment_tool, prefix_tool)
            end as marked_tool,
            case
                when comment_tool = 'dbt'
                then 'dbt_comment'
                when label_tool in ('dbt', 'dataform')
                then label_tool || '_label'
                when label_tool is not null
                then 'tool_label'
                when comment_tool is not null
                then 'tool_comment'
                when prefix_tool is not null
                then 'job_prefix'
            end as marked_by
        from jobs
    )

select
    *,
    case
        marked_tool
        when 'looker_studio'
        then
            'looker_studio:' || coalesce(
                {{ bq_ledger.label("labels", "looker_studio_report_id") }},
                {{ bq_ledger.label("labels", "looker_studio_datasource_id") }}
            )
        when 'airflow'
        then
            'airflow:'
            || {{ bq_ledger.label("labels", "airflow-dag") }}
            || coalesce('.' || {{ bq_ledger.label("labels", "airflow-task") }}, '')
        when 'scheduled_query'
        then 'scheduled_query:' || coalesce(written_table, script_table)
        when comment_tool
        then comment_node_id
    end as marked_node_id,
    case
        -- dbt Fusion has wrapped label values in underscores.
        when marked_tool = 'dbt'
        then trim({{ bq_ledger.label("labels", "dbt_invocation_id") }}, '_')
        when label_tool = 'dataform'
        then {{ bq_ledger.label("labels", "dataform_workflow_execution_id") }}
        -- The Dataform CLI has no invocation. Its run is its --job-prefix on a day.
        when marked_tool = 'dataform' and not starts_with(root_job_id, 'dataform-gcp-')
        then
            {{ bq_ledger.first_group("root_job_id", "^dataform-(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$") }}
            || '/'
            || cast({{ bq_ledger.pacific_date("root_creation_time") }} as string)
        when marked_tool = 'sqlmesh'
        then
            coalesce(
                {{ bq_ledger.label("labels", "sqlmesh_run") }},
                {{ bq_ledger.label("labels", "sqlmesh_plan") }},
                comment_run_id
            )
    end as marked_run_id,
    case
        when marked_tool = 'dbt'
        then coalesce(comment_environment, trim({{ bq_ledger.label("labels", "target_name") }}, '_'))
    end as marked_environment
from with_tool
