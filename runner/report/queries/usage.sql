{% import "_shared.sql" as shared %}
select
    billing_date as day,
    {{ shared.listed_team() }} as team,
    tool,
    coalesce(sum(cost_usd), 0) as usd
from {{ gold("daily_cost") }}
where billing_date between @earliest_day and @last_day
group by 1, 2, 3
