{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

select days.*, works.monthly_usd, works.first_days_ago, works.only_table, works.is_test
from {{ ref("bq_ledger", "ledger_int_work_days") }} as days
inner join {{ ref("bq_ledger", "ledger_int_works") }} as works using (subject, environment)
where
    works.is_main
    and {{ bq_ledger.is_current("works.last_days_ago") }}
    and works.monthly_usd >= {{ bq_ledger.finding_setting("min_saving_usd") }}
