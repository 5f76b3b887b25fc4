select
    billing_date as day,
    {% for amount in ["ledger", "google", "free_tier", "credits", "hidden_bytes", "not_read", "other_sku", "unexplained"] -%}
        sum({{ amount }}_usd) as {{ amount }},
    {% endfor -%}
    max(is_provisional) as is_provisional
from {{ gold("reconciliation") }}
where billing_date between @first_day and @last_day
group by 1
