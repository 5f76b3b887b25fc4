{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set span_days = bq_ledger.job_span_days() %}
{%- set reservation = "project_id, location, reservation_name" %}

with
    jobs as (
        select
            reservation_id,
            project_id,
            location,
            edition,
            team,
            billing_date,
            coalesce(total_slot_ms, 0) / 3600000e0 as slot_hours,
            cost_usd,
            {{ bq_ledger.epoch_seconds("coalesce(start_time, creation_time, end_time)") }} as started,
            {{ bq_ledger.epoch_seconds("coalesce(end_time, start_time, creation_time)") }} as ended
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where
            pricing_model = 'capacity'
            and {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date", after=span_days) }}
    ),

    days as (
        select
            billing_date,
            {{ bq_ledger.epoch_seconds(bq_ledger.pacific_midnight(bq_ledger.add_days("billing_date", -span_days))) }}
            as earliest
        from (select distinct billing_date from jobs) as job_days
    ),

    -- A longer job keeps all its slot time, within its last days. An instant one fills its second.
    spans as (
        select
            jobs.{{ bq_ledger.all_except("started, ended") }},
            case
                when jobs.started < jobs.ended then greatest(jobs.started, days.earliest) else floor(jobs.ended)
            end as started,
            case when jobs.started < jobs.ended then jobs.ended else floor(jobs.ended) + 1 end as ended
        from jobs
        inner join days using (billing_date)
    ),

    job_hours as (
        select
            coalesce({{ bq_ledger.first_group("reservation_id", "^(.+):[^:.]+\\.[^:.]+$") }}, project_id) as project_id,
            location,
            {{ bq_ledger.first_match("reservation_id", "[^:.]+$") }} as reservation_name,
            edition,
            team,
            epoch_hour,
            greatest(started, epoch_hour * 3600) as started,
            least(ended, (epoch_hour + 1) * 3600) as ended,
            slot_hours / (ended - started) as slot_hours_a_second,
            cost_usd / (ended - started) as usd_a_second
        from spans
        cross join
            {{ bq_ledger.each_integer(bq_ledger.epoch_hour("started"), bq_ledger.epoch_hour("ended"), "epoch_hour") }}
    ),

    -- Two rows share an hour when the edition changes in it.
    timeline as (
        select {{ reservation }}, epoch_hour, min(first_second) as first_second, max(last_second) as last_second
        from {{ ref("bq_ledger", "ledger_int_reservation_hours") }}
        group by {{ reservation }}, epoch_hour
    ),

    measured as (
        select
            job_hours.*,
            ended - started as seconds,
            case
                when timeline.first_second is null
                then 0
                else greatest(least(ended, timeline.last_second) - greatest(started, timeline.first_second), 0)
            end as covered_seconds
        from job_hours
        left join timeline using ({{ reservation }}, epoch_hour)
        where ended > started
    ),

    team_hours as (
        select
            {{ reservation }},
            team,
            epoch_hour,
            max(edition) as edition,
            sum(covered_seconds * slot_hours_a_second) as covered_slot_hours,
            sum((seconds - covered_seconds) * slot_hours_a_second) as uncovered_slot_hours,
            sum((seconds - covered_seconds) * usd_a_second) as uncovered_usd
        from measured
        group by {{ reservation }}, team, epoch_hour
    )

select
    {{ bq_ledger.pacific_date(bq_ledger.start_of_hour("epoch_hour")) }} as billing_date,
    {{ reservation }},
    team,
    max(edition) as edition,
    sum(covered_slot_hours) as covered_slot_hours,
    sum(uncovered_slot_hours) as uncovered_slot_hours,
    sum(uncovered_usd) as uncovered_usd
from team_hours
group by 1, 2, 3, 4, 5
