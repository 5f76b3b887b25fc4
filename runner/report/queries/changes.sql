{% import "_shared.sql" as shared %}
with
    causes as (
        select *, row_number() over (partition by billing_date, team order by abs(change_usd) desc, subject, kind) as turn
        from {{ gold("cost_changes") }}
        where billing_date between @changes_from and @last_day
    ),

    ranked as (
        select *, row_number() over (order by turn, billing_date desc, team) <= {{ limits.causes }} as is_listed from causes
    )

select
    billing_date as day,
    {{ shared.listed_team() }} as team,
    kind,
    case when is_listed then coalesce(subject, 'unattributed') end as subject,
    case when is_listed then detail end as detail,
    sum(change_usd) as usd,
    count(*) as folded_count
from ranked
group by 1, 2, 3, 4, 5
