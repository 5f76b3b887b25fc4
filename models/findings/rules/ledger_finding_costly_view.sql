{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    reads as (
        select
            views.node_id as subject,
            max(shapes.window_days) as window_days,
            sum(shapes.job_count) as read_count,
            sum(shapes.monthly_usd * views.cost_share) as monthly_usd,
            -- To build the table is to read all of the view, which costs at least as much as its dearest query.
            max(shapes.monthly_usd * views.cost_share / shapes.job_count) as monthly_usd_a_build
        from {{ ref("bq_ledger", "ledger_int_view_shapes") }} as views
        inner join {{ ref("bq_ledger", "ledger_int_shapes") }} as shapes using (query_shape)
        group by views.node_id
    ),

    -- As a table it would be built whenever it is deployed now, and at least daily.
    views as (
        select reads.*, greatest(coalesce(works.run_count, 0), reads.window_days) as build_count
        from reads
        left join {{ ref("bq_ledger", "ledger_int_works") }} as works on reads.subject = works.subject and works.is_main
    )

select
    subject,
    'view' as scope,
    monthly_usd * {{ bq_ledger.finding_setting("fix_saving_share") }} - build_count * monthly_usd_a_build as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        This view was computed for {read_count:count} queries in {window_days} days, for {monthly_usd:usd} a month. As a
        table it would be built {build_count:times}, for about {build_count * monthly_usd_a_build:usd} a month.
    ") }} as evidence,
    'Make it a table or a materialized view, so that its query runs once for all of its readers.' as action
from views
where read_count >= {{ bq_ledger.finding_setting("view_reads_to_builds_factor") }} * build_count
