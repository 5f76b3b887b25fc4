{% import "_shared.sql" as shared %}
select month, team, budget_usd as budget, spent_usd as spent, forecast_usd as forecast, status
from {{ gold("budgets") }}
where month >= @months_from and budget_usd is not null and {{ shared.listed_team() }} is not null
