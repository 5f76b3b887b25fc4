{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set project_team = "coalesce(%s, 'unattributed')" % bq_ledger.team_by(bq_ledger.stored_setting("teams"), "projects", "project_id") %}

with
    export as (select * from {{ ref("bq_ledger", "ledger_int_export_days") }}),

    spend as (
        select *, {{ bq_ledger.month_of("billing_date") }} as month from {{ ref("bq_ledger", "ledger_daily_spend") }}
    ),

    -- Billing accounts may differ in currency. A project that no invoice names goes with the largest.
    project_invoices as (
        select
            invoice_month as month,
            project_id,
            currency,
            max(conversion_rate) as conversion_rate,
            row_number() over (partition by invoice_month, project_id order by currency) as project_rank,
            row_number() over (
                partition by invoice_month order by round(sum(gross_usd), 4) desc, currency, project_id nulls last
            ) as month_rank
        from export
        group by invoice_month, project_id, currency
    ),

    estimated as (
        select
            spend.month,
            coalesce(own.currency, largest.currency, 'USD') as currency,
            largest.month is not null as is_invoiced,
            spend.project_id,
            spend.team,
            spend.line,
            {{ bq_ledger.charge_of("spend.line") }} as charge,
            sum(spend.cost_usd) as usd,
            sum(spend.cost_usd * coalesce(own.conversion_rate, largest.conversion_rate, 1)) as amount
        from spend
        left join
            project_invoices as own
            on spend.month = own.month
            and spend.project_id = own.project_id
            and own.project_rank = 1
        left join project_invoices as largest on spend.month = largest.month and largest.month_rank = 1
        group by 1, 2, 3, 4, 5, 6, 7
    ),

    storage_read as (select distinct billing_date, project_id from spend where line = 'storage'),

    -- `unexplained` is what Google charges a project less what the ledger makes of it.
    gross_by_project as (
        select month, currency, team, line, charge, usd, amount
        from estimated
        union all
        select month, currency, {{ project_team }}, 'unexplained', charge, - usd, - amount
        from estimated
        where is_invoiced
        union all
        select
            invoice_month,
            currency,
            {{ project_team }},
            case
                when charge = 'other'
                then 'other'
                when charge = 'storage' and project_id is not null and storage_read.billing_date is null
                then 'storage'
                else 'unexplained'
            end,
            charge,
            gross_usd,
            gross_usd * conversion_rate
        from export
        left join storage_read using (billing_date, project_id)
    ),

    credits as (
        select
            invoice_month as month,
            currency,
            charge,
            sum(free_tier_usd + credits_usd) as usd,
            sum((free_tier_usd + credits_usd) * conversion_rate) as amount
        from export
        group by invoice_month, currency, charge
    ),

    team_gross as (
        select month, currency, charge, team, sum(usd) as usd
        from gross_by_project
        group by month, currency, charge, team
        having sum(gross_by_project.usd) > 1e-9
    ),

    -- Credits belong to the account, so teams share them by their spend on that kind of charge, up to all of it.
    credit_shares as (
        select
            credits.*,
            team_gross.team,
            team_gross.usd
            / greatest(sum(team_gross.usd) over (partition by month, currency, charge), - credits.usd) as share
        from credits
        inner join team_gross using (month, currency, charge)
    ),

    lines as (
        select month, currency, team, line, usd, amount
        from gross_by_project
        union all
        select month, currency, team, 'credits', usd * share, amount * share
        from credit_shares
        -- What no team could take.
        union all
        select month, currency, 'unattributed', 'credits', - usd * share, - amount * share
        from credit_shares
        union all
        select month, currency, 'unattributed', 'credits', usd, amount
        from credits
    )

select month, currency, team, line, sum(usd) as usd, sum(amount) as amount
from lines
group by month, currency, team, line
