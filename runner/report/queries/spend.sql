{% import "_shared.sql" as shared %}
select billing_date as day, {{ shared.listed_team() }} as team, line, sum(cost_usd) as usd
from {{ gold("daily_spend") }}
where billing_date between @earliest_day and @last_day
group by 1, 2, 3
