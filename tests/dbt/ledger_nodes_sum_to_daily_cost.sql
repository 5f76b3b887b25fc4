{{ config(enabled=bq_ledger.is_enabled()) }}

-- ledger_daily_cost is itself tested against ledger_jobs, and reading it is far cheaper.
with
    costs as (
        select tool, cost_usd
        from {{ ref("bq_ledger", "ledger_nodes") }}
        union all
        select tool, - cost_usd
        from {{ bq_ledger.upstream_gold("ledger_daily_cost") }}
    )

select tool, sum(cost_usd) as difference_usd
from costs
group by tool
having {{ bq_ledger.is_unbalanced("cost_usd") }}
