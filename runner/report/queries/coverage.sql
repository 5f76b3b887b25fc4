{% import "_shared.sql" as shared %}
with
    places as (
        select
            project_id || ' (' || coalesce(location, 'no location') || ')' as subject,
            {{ shared.by_period("cost_usd", "usd") }}
            {{ shared.by_period("job_count", "jobs") }}
            {{ shared.by_period("unpriced_job_count", "unpriced") }}
            {{ shared.by_period("estimated_job_count", "estimated") }}
            {{ shared.by_period("unfinished_job_count", "unfinished") }}
            {{ shared.by_period("case when is_read then 0 else 1 end", "unread") }}
            max(unread_sources) as unread_sources
        from {{ gold("coverage") }}
        where billing_date between @first_day and @last_day
        group by 1
    ),

    ranked as (
        select
            *,
            row_number() over (order by unread_sources is null, usd_{{ periods | last }} desc, subject)
            <= {{ limits.places }} as is_listed
        from places
    )

select
    case when is_listed then subject end as subject,
    case when is_listed then unread_sources end as unread_sources,
    {% for name in ["usd", "jobs", "unpriced", "estimated", "unfinished", "unread"] %}
        {% for days in periods -%} sum({{ name }}_{{ days }}) as {{ name }}_{{ days }}, {% endfor %}
    {% endfor -%}
    count(*) as folded_count
from ranked
group by 1, 2
