{{ config(materialized="ledger_lookup", enabled=bq_ledger.is_enabled(), meta={"unversioned": "described_at"}) }}

with
    sightings as (
        select
            *,
            kind is not null
            and rank() over (
                partition by tool, project_name order by kind is null, production_rank desc, described_at desc
            )
            = 1 as is_current,
            row_number() over (
                partition by tool, node_id
                order by kind is null, production_rank desc, described_at desc, loaded_at desc, table_name
            )
            = 1 as is_best
        from {{ ref("bq_ledger", "ledger_int_node_sightings") }}
    ),

    -- Every table that a node builds in any environment, as `table=environment`.
    built_tables as (
        select tool, node_id, string_agg(built_table, ',' order by built_table) as built_tables
        from
            (
                select tool, node_id, table_name || '=' || coalesce(max(environment), '') as built_table
                from sightings
                where table_name is not null and coalesce(kind, '') != 'source'
                group by tool, node_id, table_name
            ) as node_tables
        group by tool, node_id
    ),

    nodes as (select * from sightings where is_best)

select
    nodes.tool,
    nodes.node_id,
    nodes.project_name,
    nodes.node_name,
    nodes.kind,
    nodes.materialization,
    nodes.table_name,
    built_tables.built_tables,
    nodes.is_current,
    coalesce(nodes.described_at, nodes.loaded_at) as described_at,

    nodes.description,
    coalesce(nodes.declared_team, tested.declared_team) as declared_team,
    nodes.owner,
    nodes.support_channel,
    nodes.refresh,
    nodes.tags,

    nodes.depends_on,
    nodes.tested_node_id,
    nodes.partition_by,
    nodes.cluster_by,
    nodes.unique_key,
    nodes.file_path
from nodes
left join nodes as tested on nodes.tool = tested.tool and nodes.tested_node_id = tested.node_id
left join built_tables on nodes.tool = built_tables.tool and nodes.node_id = built_tables.node_id
