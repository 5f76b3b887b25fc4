-- The dearest teams. One that has spent nothing may still have a budget, free jobs or tables.
select team
from (
    select team, cost_usd from {{ gold("daily_spend") }} where billing_date >= @earliest_day
    union all
    select distinct team, 0 from {{ gold("daily_cost") }} where billing_date >= @earliest_day
    {% for name in ["nodes", "dictionary", "budgets", "chargeback"] -%}
        union all
        select distinct team, 0 from {{ gold(name) }}
    {% endfor %}
) as owners
group by team
order by sum(cost_usd) desc, team
limit {{ limits.teams }}
