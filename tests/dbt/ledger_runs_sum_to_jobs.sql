{{ config(enabled=bq_ledger.is_enabled()) }}

with
    runs as (
        select tool, run_id, cost_usd
        from {{ bq_ledger.upstream_gold("ledger_runs") }}
        where {{ bq_ledger.in_tested_days("run_date") }}
    ),

    earlier_runs as (
        select run_id
        from {{ bq_ledger.upstream_gold("ledger_runs") }}
        where not {{ bq_ledger.in_tested_days("run_date") }}
    ),

    jobs as (
        select tool, run_id, cost_usd
        from {{ bq_ledger.upstream_gold("ledger_jobs") }}
        where
            {{ bq_ledger.in_tested_days("billing_date") }}
            and tool in ('dbt', 'dataform')
            and run_id is not null
            and run_id not in (select run_id from earlier_runs)
    ),

    costs as (
        select tool, run_id, cost_usd as run_usd, 0 as node_usd
        from runs
        union all
        select tool, run_id, 0, cost_usd
        from {{ ref("bq_ledger", "ledger_node_runs") }}
        where {{ bq_ledger.in_tested_days("run_date") }}
        union all
        select tool, run_id, - cost_usd, - cost_usd
        from jobs
    )

select tool, run_id, sum(run_usd) as run_difference_usd, sum(node_usd) as node_difference_usd
from costs
group by tool, run_id
having {{ bq_ledger.is_unbalanced("run_usd") }} or {{ bq_ledger.is_unbalanced("node_usd") }}
