{{
    config(
        materialized="ledger_by_day",
        enabled=bq_ledger.is_enabled(),
        meta={"day_column": "billing_date", "cluster_by": ["query_shape"]},
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_query_samples") }}
with
    patterns as (
        select
            billing_date,
            coalesce(query_shape, 'unattributed') as query_shape,
            {% for column in ["team", "tool", "node_id", "user_email"] -%}
                case
                    when min({{ column }}) = max({{ column }}) and count({{ column }}) = count(*) then min({{ column }})
                end as {{ column }},
            {% endfor -%}
            count(*) as job_count,
            {{ bq_ledger.count_if("is_error") }} as error_count,
            max(duration_seconds) as max_duration_seconds,
            {{ bq_ledger.total("total_bytes_billed") }} as total_bytes_billed,
            {{ bq_ledger.total("total_slot_ms") }} as total_slot_ms,
            sum(cost_usd) as cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }}
        where {{ bq_ledger.in_changed_days("ledger_jobs", "billing_date") }} and pricing_model != 'script'
        group by 1, 2
    ),

    samples as (
        select
            query_shape,
            {{ bq_ledger.month_of("data_date") }} as month,
            data_date,
            substr(sample_query, 1, 600) as sample_query
        from {{ bq_ledger.stored("query_samples") }}
        where {{ bq_ledger.in_changed_days("query_samples", "data_date", before=bq_ledger.sample_reach_days()) }}
        qualify
            row_number() over (
                partition by query_shape, {{ bq_ledger.month_of("data_date") }}
                order by sample_order, sample_query nulls last
            )
            = 1
    )

-- A job that ends as a month begins may have been sampled in the month before.
select patterns.*, coalesce(samples.sample_query, earlier.sample_query) as sample_query
from patterns
left join
    samples
    on patterns.query_shape = samples.query_shape
    and {{ bq_ledger.month_of("patterns.billing_date") }} = samples.month
    and samples.data_date <= patterns.billing_date
left join
    samples as earlier
    on patterns.query_shape = earlier.query_shape
    and {{ bq_ledger.month_of(bq_ledger.add_days("patterns.billing_date", -bq_ledger.job_span_days())) }}
    = earlier.month
    and earlier.data_date <= patterns.billing_date
