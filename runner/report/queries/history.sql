{% import "_shared.sql" as shared %}
with
    days as (
        select {{ shared.subject() }} as subject, {{ shared.listed_team() }} as team, billing_date, sum(cost_usd) as usd
        from {{ gold("daily_cost") }}
        where billing_date between @first_day and @last_day and cost_usd > 0
        group by 1, 2, 3
    ),

    turns as (
        select subject, row_number() over (partition by team order by sum(usd) desc, subject) as turn
        from days
        group by subject, team
    ),

    dearest as (select subject from turns group by subject order by min(turn), subject limit {{ limits.histories }})

select subject, team, billing_date as day, usd
from days
where subject in (select subject from dearest)
order by 1, 2, 3
