{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select
    -- Jobs that agree on all four read the same tables in the same way.
    {{ bq_ledger.md5_hex(
        "coalesce(query_shape, '') || ' ' || project_id || ' ' || coalesce(destination_table, '') || ' ' "
        ~ "|| coalesce(referenced_tables, '')"
    ) }} as query_key,
    query_shape,
    project_id,
    destination_table,
    referenced_tables,
    tool,
    node_id,
    user_email,
    team,

    count(*) as read_count,
    max(coalesce(end_time, creation_time)) as last_read_time,
    coalesce(sum(cost_usd), 0) as job_cost_usd
from {{ ref("bq_ledger", "ledger_jobs") }}
where
    {{ bq_ledger.in_consumer_days("billing_date") }}
    and pricing_model != 'script'
    -- An export may list no tables, but the text names them.
    and (referenced_tables is not null or (query_shape is not null and not is_error))
group by query_shape, project_id, destination_table, referenced_tables, tool, node_id, user_email, team
