{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set since = bq_ledger.today(days_ago=bq_ledger.setting("alert_days")) %}
{%- set this_month = bq_ledger.month_of(bq_ledger.today()) %}

select
    'failure/' || tool || '/' || run_id || '/' || node_id as alert_id,
    'failure' as kind,
    team,
    node_id as subject,
    run_date as alert_date,
    node_id
    || ' failed in run '
    || run_id
    || coalesce(' (' || environment || ')', '')
    || coalesce(': ' || substr(error_message, 1, 300), '') as message
from {{ ref("bq_ledger", "ledger_node_runs") }}
where run_date >= {{ since }} and outcome = 'failed'

union all

-- A scheduled query has no run, and nobody watches it.
select distinct
    'failure/' || cast(billing_date as string) || '/' || team || '/' || coalesce(node_id, user_email, ''),
    'failure',
    team,
    coalesce(node_id, user_email, 'unattributed'),
    billing_date,
    coalesce(node_id, 'A scheduled query of ' || user_email, 'A scheduled query')
    || ' failed on '
    || cast(billing_date as string)
from {{ ref("bq_ledger", "ledger_daily_cost") }}
where billing_date >= {{ since }} and tool = 'scheduled_query' and error_count > 0

union all

select
    -- A trend has no first day, so it is told once a month for as long as it lasts.
    'anomaly/' || kind || '/' || subject || '/' || cast(coalesce(since_date, {{ this_month }}) as string),
    'anomaly',
    team,
    subject,
    coalesce(since_date, {{ this_month }}),
    subject || ': ' || evidence
from {{ ref("bq_ledger", "ledger_findings") }}
where
    kind in ('pruning_lost', 'getting_dearer', 'getting_slower') or (kind = 'unusual_day' and since_date >= {{ since }})

union all

select
    'budget/' || cast(month as string) || '/' || team || '/' || status,
    'budget',
    team,
    team,
    month,
    team
    || if(status = 'over', ' is over', ' is heading over')
    || ' its budget of '
    || {{ bq_ledger.dollars_text("budget_usd") }}
    || ' for '
    || substr(cast(month as string), 1, 7)
    || ': '
    || {{ bq_ledger.dollars_text("spent_usd") }}
    || ' spent, '
    || {{ bq_ledger.dollars_text("forecast_usd") }}
    || ' forecast'
from {{ ref("bq_ledger", "ledger_budgets") }}
where month >= {{ bq_ledger.month_of(since) }} and status in ('over', 'at_risk')
