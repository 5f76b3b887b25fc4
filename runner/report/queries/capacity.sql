with
    days as (select * from {{ gold("capacity") }} where billing_date between @first_day and @last_day),

    dearest as (
        select reservation_id from days group by 1 order by sum(billed_usd) desc, 1 limit {{ limits.places }}
    )

select
    billing_date as day,
    dearest.reservation_id as subject,
    sum(billed_usd) as billed,
    sum(used_usd) as used,
    sum(idle_usd) as idle
from days
left join dearest on days.reservation_id = dearest.reservation_id
group by 1, 2
