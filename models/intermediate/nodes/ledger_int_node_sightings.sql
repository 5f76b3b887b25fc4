{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set development = "(?:[^.]*[_-])?(?:dev|development|ci|pr|sandbox|scratch)_?\\d*(?:[_-][^.]*)?" %}
{%- set development_datasets = "(?i)\\.(?:dbt_[^.]*|%s)\\.[^.]*$" % development %}
{%- set production_datasets = "(?i)\\.dbt_(?:prod|production|prd)(?:_[^.]*)?\\.[^.]*$" %}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_graph") }}
with
    nodes as (select * from {{ bq_ledger.stored("raw_nodes") }} where {{ bq_ledger.in_whole("raw_nodes") }}),

    -- A manifest does not name its target, but the run that wrote it may. A snapshot of the graph
    -- names its own and has no dated version, so without manifests a logged run rebuilds nothing here.
    run_environments as (
        select run_id, max(environment) as run_environment
        from {{ bq_ledger.stored("raw_runs") }}
        where {{ bq_ledger.in_whole("raw_runs", once_dated="raw_nodes") }}
        group by run_id
    ),

    with_environment as (
        select
            nodes.{{ bq_ledger.all_except("environment") }},
            coalesce(nodes.environment, run_environments.run_environment) as environment
        from nodes
        left join run_environments on nodes.run_id = run_environments.run_id
    ),

    -- A manifest is a developer's if it builds all it has in datasets named like one.
    with_datasets as (
        select
            *,
            min(
                case
                    when kind = 'model'
                    then
                        {{ bq_ledger.matches("table_name", development_datasets) }}
                        and not {{ bq_ledger.matches("table_name", production_datasets) }}
                end
            ) over (partition by project_name, described_at) as is_in_development
        from with_environment
    )

select
    *,
    case
        when
            lower(environment)
            in ({{ bq_ledger.literals(bq_ledger.setting("production_environments") | map("lower")) }})
        then 3
        when tool = 'dataform'
        then case when environment is null then 3 else 0 end
        when environment is null
        then case when is_in_development then 1 else 3 end
        when is_in_development or {{ bq_ledger.matches("environment", "(?i)^%s$" % development) }}
        then 0
        -- Production's target may have any name, such as `default`.
        else 2
    end as production_rank
from with_datasets
