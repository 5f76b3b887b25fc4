{% import "_shared.sql" as shared %}
-- The cost of the runs that are too old to be listed.
select run_date, {{ shared.listed_team() }} as team, sum(cost_usd) as usd
from {{ gold("node_runs") }}
where run_date between @first_day and @runs_from and run_id not in (select run_id from ({{ shared.latest_runs() }}) as runs)
group by 1, 2
