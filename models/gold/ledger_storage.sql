{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "billing_date", "cluster_by": ["dataset_name", "table_name"]},
    )
}}

{%- set charges = bq_ledger.storage_charges() %}

with
    datasets as (select * from {{ ref("bq_ledger", "ledger_int_dataset_days") }}),

    sizes as (select * from {{ ref("bq_ledger", "ledger_int_table_sizes") }}),

    -- The timeline is what Google bills. Until it has a dataset's day, that day's snapshot stands in.
    usage as (
        select
            data_date as billing_date,
            location,
            dataset_name,
            table_name,
            {{ charges | join("_mib_seconds, ") }}_mib_seconds
        from
            (
                {{ bq_ledger.latest_copies(
            "raw_storage_usage",
            bq_ledger.in_changed_days("raw_storage_usage", "data_date"),
            key="data_date, table_name, location",
            tiebreak=charges | join("_mib_seconds desc, ") ~ "_mib_seconds desc",
        ) }}
            ) as copies
        union all
        select
            billing_date,
            location,
            dataset_name,
            table_name,
            {% for charge in charges %}
                case when billing_model = '{{ charge.split("_")[-1] }}' then {{ charge }}_mib * day_seconds else 0 end
                {{- "," if not loop.last }}
            {% endfor %}
        from datasets
        inner join sizes using (snapshot_date, location, dataset_name)
        where not datasets.is_metered
    ),

    priced as (
        select
            usage.*,
            datasets.{{ bq_ledger.all_except("billing_date, location, dataset_name, billing_model") }},
            case
                when active_physical_mib_seconds + long_term_physical_mib_seconds > 0
                then 'physical'
                when active_logical_mib_seconds + long_term_logical_mib_seconds > 0
                then 'logical'
                else datasets.billing_model
            end as billing_model,
            {% for charge in charges %}
                {{ "+" if not loop.first }} {{ charge }}_mib_seconds * {{ charge }}_usd
            {% endfor %} as cost_usd
        from usage
        inner join datasets using (billing_date, location, dataset_name)
    ),

    -- The timeline reads 0 for the model that is not in use, so a snapshot tells how the two compare.
    compared as (
        select
            priced.*,
            {% for kind in ["logical", "physical"] %}
                coalesce(
                    recent.active_{{ kind }}_mib * active_{{ kind }}_usd
                    + recent.long_term_{{ kind }}_mib * long_term_{{ kind }}_usd,
                    standby.active_{{ kind }}_mib * active_{{ kind }}_usd
                    + standby.long_term_{{ kind }}_mib * long_term_{{ kind }}_usd
                ) as {{ kind }}_usd_a_second{{ "," if not loop.last }}
            {% endfor %}
        from priced
        left join sizes as recent using (snapshot_date, location, table_name)
        left join (select * from sizes where is_standby) as standby using (location, table_name)
    )

select
    billing_date,
    table_name,
    dataset_name,
    project_id,
    location,
    billing_model,
    owners.node_id,
    coalesce(owners.team, compared.team) as team,

    cast(({{ charges | join("_mib_seconds + ") }}_mib_seconds) / day_seconds * 1048576 as int64) as bytes,
    cast(
        (long_term_logical_mib_seconds + long_term_physical_mib_seconds) / day_seconds * 1048576 as int64
    ) as long_term_bytes,
    cost_usd,
    case
        billing_model
        when 'logical'
        then physical_usd_a_second * coalesce(cost_usd / nullif(logical_usd_a_second, 0), day_seconds)
        else logical_usd_a_second * coalesce(cost_usd / nullif(physical_usd_a_second, 0), day_seconds)
    end as other_model_cost_usd,
    not is_metered
    or case billing_model when 'logical' then is_logical_estimate else is_physical_estimate end as is_estimate
from compared
left join {{ ref("bq_ledger", "ledger_int_table_owners") }} as owners using (table_name)
where {{ bq_ledger.in_whole("ledger_int_table_owners") }}
