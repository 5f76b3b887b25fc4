{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "billing_date", "cluster_by": ["table_name"]},
    )
}}

with
    readers as (
        select
            billing_date,
            coalesce(referenced_tables, 'unattributed') as table_names,
            user_email,
            team,
            tool,
            node_id,
            count(*) as job_count,
            max(coalesce(end_time, creation_time)) as last_read_time,
            sum(total_bytes_billed) as total_bytes_billed,
            sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date") }} and pricing_model != 'script'
        group by billing_date, table_names, user_email, team, tool, node_id
    ),

    -- JOBS does not say how many bytes came from each table, so they share the cost equally.
    with_table_count as (
        select *, length(table_names) - length(replace(table_names, ',', '')) + 1 as table_count from readers
    )

select
    billing_date,
    table_name,
    user_email,
    team,
    tool,
    node_id,

    {{ bq_ledger.total("job_count") }} as read_count,
    max(last_read_time) as last_read_time,
    sum(total_bytes_billed / table_count) as allocated_bytes_billed,
    sum(cost_usd / table_count) as cost_usd
from with_table_count
cross join {{ bq_ledger.each_item("table_names", "table_name") }}
group by billing_date, table_name, user_email, team, tool, node_id
