-- The dearest teams. One that has spent nothing may still own tables.
select team
from (
    select team, cost_usd from {{ gold("daily_spend") }} where billing_date >= @first_day
    union all
    select team, 0 from {{ gold("nodes") }}
    union all
    select team, 0 from {{ gold("dictionary") }} where column_name is null
) as owners
group by team
order by sum(cost_usd) desc, team
limit {{ limits.teams }}
