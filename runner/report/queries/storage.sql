{% import "_shared.sql" as shared %}
with
    datasets as (
        select
            subject,
            {{ shared.listed_team() }} as team,
            {{ shared.by_period("cost_usd", "usd") }}
            sum(cost_usd) as usd
        from {{ gold("daily_spend") }}
        where billing_date between @first_day and @last_day and line = 'storage'
        group by 1, 2
    ),

    ranked as (select *, row_number() over (order by usd desc, subject) <= {{ limits.places }} as is_listed from datasets)

select
    case when is_listed then subject end as subject,
    team,
    {% for days in periods -%} sum(usd_{{ days }}) as usd_{{ days }}, {% endfor %}
    count(*) as folded_count
from ranked
group by 1, 2
