{% import "_shared.sql" as shared %}
select
    tool,
    run_id,
    environment,
    project_name,
    command,
    user_email,
    status,
    run_date,
    start_time,
    duration_seconds as seconds,
    (select count(*) from {{ gold("runs") }} where run_date >= @first_day) as total_count
from ({{ shared.latest_runs() }}) as runs
