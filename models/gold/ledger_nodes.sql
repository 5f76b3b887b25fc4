{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set teams = bq_ledger.stored_setting("teams") %}

with
    known_nodes as (select * from {{ ref("bq_ledger", "ledger_int_node_catalog") }}),

    cost_by_team as (
        select
            tool,
            coalesce(node_id, 'unattributed') as node_id,
            -- Jobs with no node get a row for each team, so that a filter on team still sums.
            case when node_id is null then team end as only_team,
            team,
            min(billing_date) as first_date,
            max(billing_date) as last_date,
            sum(job_count) as job_count,
            coalesce(sum(cost_usd), 0) as cost_usd
        from {{ ref("bq_ledger", "ledger_daily_cost") }}
        group by 1, 2, 3, 4
    ),

    own_cost as (
        select
            tool,
            node_id,
            {{ bq_ledger.last_known("team", "team_rank") }} as team,
            min(first_date) as first_date,
            max(last_date) as last_date,
            {{ bq_ledger.total("job_count") }} as job_count,
            sum(cost_usd) as cost_usd
        from
            (
                select
                    *,
                    row_number() over (
                        partition by tool, node_id order by round(cost_usd, 6), job_count, team
                    ) as team_rank
                from cost_by_team
            ) as ranked
        group by tool, node_id, only_team
    ),

    -- A node that failed or was skipped has no job, and may be in no manifest.
    every_node as (
        select tool, node_id
        from known_nodes
        union distinct
        select tool, node_id
        from own_cost
        union distinct
        select tool, node_id
        from {{ ref("bq_ledger", "ledger_int_jobless_nodes") }}
    ),

    nodes as (
        select
            tool,
            node_id,
            coalesce(
                known_nodes.kind,
                case when tool = 'dbt' then {{ bq_ledger.first_group("node_id", "^([a-z_]+)\\.") }} end,
                'unknown'
            ) as kind,
            coalesce(
                known_nodes.table_name, case when tool = 'dataform' then nullif(node_id, 'unattributed') end
            ) as table_name,
            known_nodes.{{ bq_ledger.all_except("tool, node_id, kind, table_name") }}
        from every_node
        left join known_nodes using (tool, node_id)
    ),

    test_cost as (
        select tool, nodes.tested_node_id as node_id, sum(own_cost.cost_usd) as cost_usd
        from nodes
        inner join own_cost using (tool, node_id)
        group by 1, 2
    ),

    reads as (
        select
            table_name,
            node_id,
            sum(read_count) as read_count,
            max(last_read_time) as last_read_time,
            sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_table_reads") }}
        group by table_name, node_id
    ),

    -- A node's own merge and its tests read its table too, but they are counted above.
    read_cost as (
        select
            nodes.tool,
            nodes.node_id,
            {{ bq_ledger.total("reads.read_count") }} as read_count,
            max(reads.last_read_time) as last_read_time,
            sum(reads.cost_usd) as cost_usd
        from nodes
        inner join reads on nodes.table_name = reads.table_name
        left join known_nodes as readers on reads.node_id = readers.node_id
        where coalesce(readers.tested_node_id, reads.node_id, '') != nodes.node_id
        group by nodes.tool, nodes.node_id
    ),

    storage_cost as (
        select node_id, sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_int_storage_days") }}
        group by node_id
    )

select
    tool,
    node_id,
    coalesce(
        own_cost.team, {{ bq_ledger.owning_team(teams, "node_id", "nodes.declared_team", "nodes.table_name") }}
    ) as team,
    nodes.kind,
    nodes.materialization,
    nodes.table_name,
    nodes.description,
    nodes.owner,
    nodes.tags,
    nodes.depends_on,
    nodes.tested_node_id,
    nodes.is_current,

    own_cost.first_date,
    own_cost.last_date,
    coalesce(own_cost.job_count, 0) as job_count,
    coalesce(read_cost.read_count, 0) as read_count,
    read_cost.last_read_time,

    coalesce(own_cost.cost_usd, 0) as cost_usd,
    case when nodes.kind != 'test' then coalesce(own_cost.cost_usd, 0) else 0 end as build_cost_usd,
    coalesce(test_cost.cost_usd, 0) as test_cost_usd,
    coalesce(read_cost.cost_usd, 0) as read_cost_usd,
    coalesce(storage_cost.cost_usd, 0) as storage_cost_usd
from nodes
left join own_cost using (tool, node_id)
left join test_cost using (tool, node_id)
left join read_cost using (tool, node_id)
left join storage_cost using (node_id)
