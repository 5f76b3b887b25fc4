{{ config(enabled=bq_ledger.is_enabled()) }}

with
    findings as (select * from {{ ref("bq_ledger", "ledger_findings") }}),

    works as (select * from {{ ref("bq_ledger", "ledger_int_works") }}),

    job_findings as (select * from findings where kind not in ('idle_reservation', 'storage_billing_model')),

    limits as (
        select kind || ' ' || subject as what, monthly_saving_usd as saving_usd, standalone_saving_usd as limit_usd
        from findings
        union all
        select kind || ' ' || subject, standalone_saving_usd, monthly_spend_usd
        from findings
        union all
        -- Findings on one node or account all come from its own jobs, except those on its readers or tests.
        select subject, sum(findings.monthly_saving_usd), max(works.monthly_usd)
        from job_findings as findings
        inner join works using (subject)
        where works.is_main and findings.kind not in ('costly_view', 'costly_tests', 'costly_ci', 'unusual_day')
        group by subject
        union all
        select 'all jobs', coalesce(sum(monthly_saving_usd), 0), (select coalesce(sum(monthly_usd), 0) from works)
        from job_findings
    )

select *
from limits
where not coalesce(saving_usd between 0 and limit_usd + 1e-6, false)
