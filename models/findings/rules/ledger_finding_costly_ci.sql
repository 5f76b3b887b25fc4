{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

with
    environments as (
        select
            environment as subject,
            sum(monthly_usd) as ci_usd,
            sum(production_monthly_usd) as production_usd,
            max(monthly_usd) as dearest_usd,
            {{ bq_ledger.last_known("nodes.subject", "cost_rank") }} as dearest_node
        from
            (
                select *, row_number() over (order by round(monthly_usd, 6), subject) as cost_rank
                from {{ ref("bq_ledger", "ledger_int_ci_nodes") }}
            ) as nodes
        group by environment
    )

select
    subject,
    'ci' as scope,
    least(
        ci_usd - {{ bq_ledger.finding_setting("guard_cost_ratio") }} * production_usd,
        ci_usd * {{ bq_ledger.finding_setting("fix_saving_share") }}
    ) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        It spends {ci_usd:usd} a month on nodes that cost {production_usd:usd} in production. The dearest is
        {dearest_node} at {dearest_usd:usd}.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Build only what changed (`--select state:modified+ --defer`), clone incremental models first, and read a few
        days of data in CI.
    ") }} as action
from environments
