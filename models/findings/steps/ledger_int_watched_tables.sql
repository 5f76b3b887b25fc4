{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set window = bq_ledger.findings_window() %}

with
    coverage as (
        select *, {{ bq_ledger.days_between("billing_date", window.last_date) }} as days_ago
        from {{ ref("bq_ledger", "ledger_coverage") }}
        where billing_date >= {{ window.history_date }}
    ),

    -- A reader may be in any project of the table's location, so each must have been read, with no gap.
    projects as (
        select
            location,
            least(
                {{ bq_ledger.count_if("is_read and days_ago >= 0") }},
                coalesce(min(case when not is_read and days_ago >= 0 then days_ago end), {{ window.days }}),
                {{ window.days }}
            ) as unbroken_days
        from coverage
        group by project_id, location
        having max(is_read or unread_sources is not null)
    ),

    locations as (select location, min(unbroken_days) as unbroken_days from projects group by location),

    builds as (
        select
            days.subject,
            days.only_table as table_name,
            least(locations.unbroken_days, days.first_days_ago + 1) as watched_days,
            sum(days.build_usd) * {{ bq_ledger.days_a_month() }} / {{ window.days }} as monthly_usd,
            sum(days.build_count) as build_count
        from {{ ref("bq_ledger", "ledger_int_main_days") }} as days
        inner join locations using (location)
        where days.days_ago < locations.unbroken_days and days.only_table is not null and not days.is_test
        group by 1, 2, 3
        -- An export without `referenced_tables` shows no reader of anything.
        having min(days.lists_tables or days.build_count = 0) and not max(days.is_view) and sum(days.build_count) > 1
    ),

    tests as (select distinct subject as node_id from {{ ref("bq_ledger", "ledger_int_works") }} where is_test),

    reads as (
        select
            table_name,
            coalesce(node_id, user_email, 'unattributed') as reader,
            node_id is null as is_account,
            sum(
                case when billing_date between {{ window.first_date }} and {{ window.last_date }} then read_count end
            ) as read_count
        from {{ ref("bq_ledger", "ledger_table_reads") }}
        left join tests using (node_id)
        where billing_date between {{ window.history_date }} and {{ bq_ledger.today() }} and tests.node_id is null
        group by 1, 2, 3
    ),

    -- A node's own merge is no reader. An account's other queries may be.
    readers as (
        select builds.subject, reads.read_count
        from builds
        inner join reads using (table_name)
        where reads.is_account or reads.reader != builds.subject
        union all
        select builds.subject, reads.read_count
        from builds
        cross join (select * from reads where ends_with(table_name, '*')) as reads
        where starts_with(builds.table_name, rtrim(reads.table_name, '*'))
    ),

    read_counts as (select subject, sum(read_count) as read_count from readers group by subject)

select builds.*, read_counts.subject is not null as has_reader, coalesce(read_counts.read_count, 0) as read_count
from builds
left join read_counts using (subject)
where builds.watched_days >= {{ bq_ledger.finding_setting("unused_days") }} and {{ bq_ledger.sees_every_job() }}
