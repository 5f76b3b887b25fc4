{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
{%- set week = bq_ledger.snapshot_days() %}
{%- set dataset = "project_id, location, dataset_name" %}

with
    metered as (
        select
            data_date as billing_date,
            {{ dataset }},
            case
                when max(active_physical_mib_seconds + long_term_physical_mib_seconds) > 0
                then 'physical'
                when max(active_logical_mib_seconds + long_term_logical_mib_seconds) > 0
                then 'logical'
            end as billing_model
        from {{ bq_ledger.stored("raw_storage_usage") }}
        where {{ bq_ledger.in_changed_days("raw_storage_usage", "data_date", before=week) }}
        group by data_date, {{ dataset }}
    ),

    snapshots as (
        select distinct snapshot_date, {{ dataset }}
        from {{ ref("bq_ledger", "ledger_int_table_sizes") }}
        where not is_standby
    ),

    days as (
        select billing_date, {{ dataset }}, max(is_metered) as is_metered
        from
            (
                select billing_date, {{ dataset }}, true as is_metered
                from metered
                union all
                select snapshot_date, {{ dataset }}, false
                from snapshots
            ) as either
        group by billing_date, {{ dataset }}
    ),

    latest_snapshots as (
        select billing_date, {{ dataset }}, max(snapshot_date) as snapshot_date
        from days
        inner join snapshots using ({{ dataset }})
        where {{ bq_ledger.days_between("snapshot_date", "billing_date") }} between 0 and {{ week }}
        group by billing_date, {{ dataset }}
    ),

    -- What tells a dataset's billing model: its option or its metered usage, or failing those a standby snapshot.
    evidence as (
        select dataset_name, billing_model, data_date as seen_on, loaded_at, false as is_standby
        from {{ bq_ledger.stored("raw_billing_models") }}
        where {{ bq_ledger.in_changed_days("raw_billing_models", "data_date", before=week) }}
        union all
        select dataset_name, billing_model, billing_date, null, false
        from metered
        where billing_model is not null
        union all
        select dataset_name, billing_model, data_date, loaded_at, true
        from {{ bq_ledger.stored("raw_billing_models") }}
        where {{ bq_ledger.in_standby_snapshots("raw_billing_models") }}
    ),

    billing_models as (
        select billing_date, {{ dataset }}, billing_model
        from days
        inner join evidence using (dataset_name)
        where is_standby or {{ bq_ledger.days_between("seen_on", "billing_date") }} between 0 and {{ week }}
        qualify
            row_number() over (
                partition by billing_date, {{ dataset }}
                order by
                    seen_on > billing_date,
                    abs({{ bq_ledger.days_between("seen_on", "billing_date") }}),
                    loaded_at desc nulls last,
                    billing_model
            )
            = 1
    ),

    described as (
        select
            days.*, latest_snapshots.snapshot_date, coalesce(billing_models.billing_model, 'logical') as billing_model
        from days
        left join latest_snapshots using (billing_date, {{ dataset }})
        left join billing_models using (billing_date, {{ dataset }})
    ),

    -- Google prorates a GiB-month by the MiB-second over the calendar month.
    rates as (
        select
            days.billing_date,
            days.location,
            {{ bq_ledger.seconds_between(
                bq_ledger.pacific_midnight("days.billing_date"),
                bq_ledger.pacific_midnight(bq_ledger.add_days("days.billing_date", 1)),
            ) }} as day_seconds,
            {% for charge in bq_ledger.storage_charges() %}
                {{ charge }}.rate_usd
                / 1024
                / 86400
                / extract(day from last_day(days.billing_date)) as {{ charge }}_usd,
            {% endfor %}
            active_logical.is_estimate or long_term_logical.is_estimate as is_logical_estimate,
            active_physical.is_estimate or long_term_physical.is_estimate as is_physical_estimate
        from
            (select distinct billing_date, location from days) as days
            {% for charge in bq_ledger.storage_charges() %}
                {{ bq_ledger.join_rate(charge, "'%s'" % charge, "days.location", "days.billing_date") }}
            {% endfor %}
    )

select
    described.*,
    {{ bq_ledger.owning_team(
        bq_ledger.stored_setting("teams"), "cast(null as string)", "cast(null as string)", "dataset_name || '.any_table'"
    ) }}
    as team,
    rates.{{ bq_ledger.all_except("billing_date, location") }}
from described
inner join rates using (billing_date, location)
