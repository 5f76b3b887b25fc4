{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    -- Where JOBS gives no row counts, what a build reads stands for the table's size.
    {%- set size = "coalesce(table_rows, bytes / build_count)" %}
    days as (
        select *, {{ size }} as size, lag({{ size }}) over (partition by subject order by billing_date) as last_size
        from {{ ref("bq_ledger", "ledger_int_main_days") }}
        where days_ago < window_days and build_count > 0 and only_table is not null and not is_test
    ),

    rebuilds as (
        select
            subject,
            only_table,
            max(window_days) as window_days,
            sum(days.build_count) as build_count,
            sum(build_usd) * {{ bq_ledger.days_a_month() }} / max(days.window_days) as monthly_usd,
            sum(bytes) / sum(days.build_count) as bytes_a_build,
            avg(abs(size - last_size) / nullif(size, 0)) as growth_share
        from days
        group by subject, only_table
        having min(is_rebuilt and not is_incremental) and count(*) >= 4
    )

select
    subject,
    'work' as scope,
    monthly_usd * {{ bq_ledger.finding_setting("fix_saving_share") }} as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        {only_table} was rebuilt in full {build_count:times} in {window_days} days, reading
        {bytes_a_build:bytes} each time, while its size changed by {100 * growth_share:decimal}% a day.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        If its old rows do not change, make it incremental: partition it by date and process only the new days.
    ") }} as action
from rebuilds
where
    bytes_a_build / 1073741824 >= {{ bq_ledger.finding_setting("rebuild_min_gib") }}
    and growth_share <= {{ bq_ledger.finding_setting("rebuild_growth_share") }}
