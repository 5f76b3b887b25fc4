{% import "_shared.sql" as shared %}
with
    tasks as (
        select
            run_id,
            node_id,
            team,
            outcome,
            error_message,
            start_time,
            duration_seconds,
            row_count,
            cost_usd,
            outcome in ('failed', 'warned', 'cancelled') as is_problem,
            row_number() over (
                partition by node_id order by run_date desc, start_time desc nulls last, run_id
            ) as recency
        from {{ gold("node_runs") }}
        where run_date >= @runs_from and run_id in (select run_id from ({{ shared.latest_runs() }}) as runs)
    ),

    -- Every node keeps its latest few runs, and its problems from much further back.
    ranked as (
        select
            *,
            row_number() over (order by case when is_problem then recency / 100 else recency end, cost_usd desc, node_id)
            <= {{ limits.tasks }} as is_listed
        from tasks
    )

select
    run_id,
    node_id as subject,
    {{ shared.listed_team() }} as team,
    outcome,
    error_message,
    start_time,
    round(duration_seconds, case when duration_seconds < 10 then 1 else 0 end) as seconds,
    row_count,
    cost_usd as usd,
    1 as folded_count
from ranked
where is_listed
union all
select
    run_id,
    null,
    {{ shared.listed_team() }},
    case when outcome = 'failed' then outcome end,
    null,
    null,
    null,
    null,
    sum(cost_usd),
    count(*)
from ranked
where not is_listed
group by 1, 3, 4
order by 1, 2 nulls last, 3 nulls last
