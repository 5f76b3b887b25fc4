{% import "_shared.sql" as shared %}
select
    month,
    {{ shared.listed_team() }} as team,
    line,
    basis,
    is_provisional,
    currency,
    sum(amount) as amount,
    sum(amount_usd) as usd
from {{ gold("chargeback") }}
where month >= @months_from
group by 1, 2, 3, 4, 5, 6
