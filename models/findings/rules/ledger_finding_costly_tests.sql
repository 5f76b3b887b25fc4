{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set ratio = bq_ledger.finding_setting("guard_cost_ratio") %}

with
    works as (select * from {{ ref("bq_ledger", "ledger_int_works") }} where is_main),

    tests as (
        select
            tested_node_id as subject,
            sum(monthly_usd) as tests_usd,
            max(monthly_usd) as dearest_usd,
            {{ bq_ledger.last_known("works.subject", "cost_rank") }} as dearest_test
        from (select *, row_number() over (order by round(monthly_usd, 6), subject) as cost_rank from works) as works
        where tested_node_id is not null and {{ bq_ledger.is_current("last_days_ago") }}
        group by tested_node_id
    ),

    guarded as (select tests.*, coalesce(works.monthly_usd, 0) as model_usd from tests left join works using (subject))

select
    subject,
    'tests' as scope,
    least(
        tests_usd - {{ ratio }} * model_usd, tests_usd * {{ bq_ledger.finding_setting("fix_saving_share") }}
    ) as saving_usd,
    cast(null as date) as since_date,
    {{ bq_ledger.sentence("
        Testing it costs {tests_usd:usd} a month, and building it {model_usd:usd}. The dearest test is
        {dearest_test} at {dearest_usd:usd}.
    ") }} as evidence,
    {{ bq_ledger.sentence("
        Limit the tests to recent partitions (in dbt, with the `where` config), and test the whole history once a week.
    ") }} as action
from guarded
where tests_usd > {{ ratio }} * model_usd
