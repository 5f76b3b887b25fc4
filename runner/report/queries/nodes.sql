{% import "_shared.sql" as shared %}
with
    costs as (
        select
            {{ shared.subject() }} as subject,
            {{ shared.listed_team() }} as team,
            tool,
            {{ shared.by_period("coalesce(cost_usd, 0)", "usd") }}
            {{ shared.by_period("job_count", "jobs") }}
            {% for days in periods -%}
                sum(
                    case when billing_date >= @before_{{ days }} and billing_date < @from_{{ days }} then cost_usd end
                ) as before_{{ days }},
            {% endfor -%}
            max(node_id) as node_id
        from {{ gold("daily_cost") }}
        where billing_date between @earliest_day and @last_day
        group by 1, 2, 3
    ),

    -- Teams take turns, so that a small team's dearest nodes are listed too.
    turns as (
        select *, row_number() over (partition by team order by usd_{{ periods | last }} desc, subject, tool) as turn
        from costs
    ),

    ranked as (select *, row_number() over (order by turn, team nulls last) <= {{ limits.nodes }} as is_listed from turns),

    folded as (
        select
            case when is_listed then subject end as subject,
            team,
            case when is_listed then tool end as tool,
            case when is_listed then node_id end as node_id,
            {% for days in periods -%}
                sum(usd_{{ days }}) as usd_{{ days }},
                sum(jobs_{{ days }}) as jobs_{{ days }},
                coalesce(sum(before_{{ days }}), 0) as before_{{ days }},
            {% endfor -%}
            count(*) as folded_count
        from ranked
        group by 1, 2, 3, 4
    )

select
    folded.subject,
    folded.team,
    folded.tool,
    {% for days in periods -%} usd_{{ days }}, jobs_{{ days }}, before_{{ days }}, {% endfor %}
    folded_count,
    case when folded.node_id is null then 'account' else nodes.kind end as kind,
    nodes.materialization,
    nodes.table_name,
    nodes.description,
    nodes.owner
from folded
left join {{ gold("nodes") }} as nodes on folded.tool = nodes.tool and folded.node_id = nodes.node_id
order by 1 nulls last, 2 nulls last
