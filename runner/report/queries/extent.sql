select min(billing_date) as first_day, max(billing_date) as latest_day
from (
    select billing_date from {{ gold("coverage") }} where job_count > 0
    union all
    select billing_date from {{ gold("daily_spend") }}
) as days
