{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{#
  The export has no key, and equal rows are legitimate. So a row counts as often as it does in the one
  export that holds it most often, whatever was loaded twice, overlaps or came in pieces.
#}
{%- set content = "export_form, usage_start_time, export_minute, invoice_month, project_id, location, sku, detail, cost_micros" %}

with
    landed as (
        select
            *,
            -- `bq` drops fractions of a second, and spreadsheets drop the seconds.
            cast(floor({{ bq_ledger.epoch_seconds("export_time") }} / 60) as int64) as export_minute,
            cast(round(cost * 1e6) as int64) as cost_micros,
            cast(round(coalesce(free_tier_credits, 0) * 1e6) as int64) as free_tier_micros,
            cast(round(coalesce(other_credits, 0) * 1e6) as int64) as credit_micros
        from {{ bq_ledger.stored("raw_billing_export") }}
        where {{ bq_ledger.in_changed_days("raw_billing_export", "data_date") }}
    ),

    counted as (
        select
            *,
            count(*) over in_its_export as copies,
            sum(abs(free_tier_micros) + abs(credit_micros)) over in_its_export as credited
        from landed
        window in_its_export as (partition by {{ content }}, load_id, loaded_at)
    ),

    merged as (
        select *
        from counted
        where true
        qualify
            rank() over (
                partition by {{ content }}
                order by copies desc, credited desc, usage_amount is null, loaded_at desc, load_id
            )
            = 1
    ),

    -- Exports with different columns, such as the standard and the detailed one, cut the same cost into
    -- different rows. For each hour, SKU and project the form that holds the most counts alone.
    with_projects as (
        select *, count(project_id) over (partition by usage_start_time, sku, export_form) > 0 as names_projects
        from merged
    ),

    compared as (
        select
            *,
            case
                when min(names_projects) over (partition by usage_start_time, sku) then project_id
            end as compared_project
        from with_projects
    ),

    weighed as (
        select
            *,
            sum(abs(cost_micros) + abs(free_tier_micros) + abs(credit_micros)) over (
                partition by usage_start_time, sku, compared_project, export_form
            ) as form_micros
        from compared
    )

select *
from weighed
where true
qualify
    rank() over (
        partition by usage_start_time, sku, compared_project order by form_micros desc, length(export_form), export_form
    )
    = 1
