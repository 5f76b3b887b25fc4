{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
{%- set snapshots = {
    "false": bq_ledger.in_changed_days("raw_table_sizes", "data_date", before=bq_ledger.snapshot_days()),
    "true": bq_ledger.in_standby_snapshots("raw_table_sizes"),
} %}

with
    sizes as (
        {% for is_standby, condition in snapshots.items() %}
            {{ "union all" if not loop.first }}
            select *, {{ is_standby }} as is_standby
            from
                (
                    {{ bq_ledger.latest_copies(
                "raw_table_sizes",
                condition,
                key="table_name, location, coalesce(deleted, false)" ~ (", data_date" if is_standby == "false" else ""),
                tiebreak="data_date desc, active_logical_bytes desc nulls last, active_physical_bytes desc nulls last",
            ) }}
                ) as copies
        {% endfor %}
    )

-- A table that was dropped and made again is listed twice. Only physical billing charges for the dropped one.
select
    is_standby,
    case when not is_standby then data_date end as snapshot_date,
    project_id,
    location,
    dataset_name,
    table_name,
    sum(case when deleted then 0 else active_logical_bytes end) / 1048576 as active_logical_mib,
    sum(case when deleted then 0 else coalesce(long_term_logical_bytes, 0) end) / 1048576 as long_term_logical_mib,
    sum(active_physical_bytes + coalesce(fail_safe_physical_bytes, 0)) / 1048576 as active_physical_mib,
    sum(coalesce(long_term_physical_bytes, 0)) / 1048576 as long_term_physical_mib
from sizes
-- These are listed at full size, but billed only where they differ from their base table.
where coalesce(table_type, '') not in ('CLONE', 'SNAPSHOT')
group by 1, 2, 3, 4, 5, 6
