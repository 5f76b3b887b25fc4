{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    works as (select * from {{ ref("bq_ledger", "ledger_int_works") }}),

    -- The smallest pieces of spend that findings can share.
    pieces as (
        select
            shapes.*,
            subject
            || ' '
            || environment
            || ' '
            || coalesce(shapes.query_shape, '')
            || ' '
            || shapes.team
            || ' '
            || shapes.location
            || ' '
            || shapes.pricing_model as piece,
            works.is_main,
            works.tested_node_id,
            works.monthly_usd as work_monthly_usd
        from {{ ref("bq_ledger", "ledger_int_work_shapes") }} as shapes
        inner join works using (subject, environment)
    ),

    {%- set columns = "piece, pricing_model = 'capacity' as is_capacity, pieces.monthly_usd as piece_usd" %}

    view_teams as (select node_id, min(team) as team from {{ ref("bq_ledger", "ledger_nodes") }} group by node_id),

    whole_months as (
        select 'work' as scope, subject, team, {{ columns }}, 1.0 as share
        from pieces
        where is_main
        union all
        select pricing_model, subject, team, {{ columns }}, 1
        from pieces
        where is_main
        union all
        select 'shape', query_shape, team, {{ columns }}, 1
        from pieces
        union all
        select 'tests', tested_node_id, team, {{ columns }}, 1
        from pieces
        where is_main
        union all
        select 'ci', environment, team, {{ columns }}, 1
        from pieces
        inner join {{ ref("bq_ledger", "ledger_int_ci_nodes") }} as nodes using (subject, environment)
        union all
        select 'view', views.node_id, view_teams.team, {{ columns }}, views.cost_share
        from pieces
        inner join {{ ref("bq_ledger", "ledger_int_view_shapes") }} as views using (query_shape)
        inner join view_teams on views.node_id = view_teams.node_id
        union all
        select 'reservation', reservation_id, team, 'idle ' || reservation_id, cancellable_share = 0, monthly_usd, 1
        from {{ ref("bq_ledger", "ledger_int_recent_reservations") }} as reservations
        union all
        select 'dataset', dataset_name, team, 'storage ' || dataset_name, false, monthly_usd, 1
        from {{ ref("bq_ledger", "ledger_int_recent_datasets") }} as datasets
    ),

    -- A work's day is split over the pieces that ran around it.
    unusual_days as (
        select
            unusual.subject,
            days.billing_date,
            pieces.team,
            {{ columns }},
            days.cost_usd
            * pieces.monthly_usd
            / sum(pieces.monthly_usd) over (
                partition by unusual.subject, days.billing_date, days.subject, days.environment
            ) as day_usd,
            1 - pieces.work_monthly_usd / {{ bq_ledger.days_a_month() }} / days.cost_usd as excess_share
        from {{ ref("bq_ledger", "ledger_finding_unusual_day") }} as unusual
        inner join {{ ref("bq_ledger", "ledger_int_work_days") }} as days on unusual.since_date = days.billing_date
        inner join pieces on days.subject = pieces.subject and days.environment = pieces.environment
        where
            days.cost_usd > 0
            and pieces.monthly_usd > 0
            and days.billing_date between pieces.first_date and pieces.last_date
    )

select
    scope,
    subject,
    cast(null as date) as billing_date,
    team,
    piece,
    is_capacity,
    piece_usd,
    piece_usd * share as spend_usd,
    piece_usd * share as weight
from whole_months

union all

-- The excess belongs to the work that was above its own average.
select
    'day', subject, billing_date, team, piece, is_capacity, piece_usd, day_usd, day_usd * greatest(excess_share, 1e-9)
from unusual_days
where team = subject
