{{ config(enabled=bq_ledger.is_enabled()) }}

with
    costs as (
        select table_name, cost_usd
        from {{ ref("bq_ledger", "ledger_consumers") }}
        union all
        select table_name, - cost_usd
        from {{ bq_ledger.upstream_gold("ledger_table_reads") }}
        where {{ bq_ledger.in_consumer_days("billing_date") }} and table_name != 'unattributed'
    )

select table_name, sum(cost_usd) as difference_usd
from costs
group by table_name
having {{ bq_ledger.is_unbalanced("cost_usd") }}
