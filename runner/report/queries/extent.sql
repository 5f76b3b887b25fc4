select
    min(billing_date) as first_day,
    min(case when is_of_jobs then billing_date end) as first_job_day,
    max(billing_date) as latest_day
from (
    select billing_date, true as is_of_jobs from {{ gold("coverage") }} where job_count > 0
    union all
    select billing_date, false from {{ gold("daily_spend") }}
) as days
