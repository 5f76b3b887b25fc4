{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set measures = {"usd": "useful_usd", "seconds": "seconds / run_count"} %}

with
    days as (
        select *, days_ago < 7 as is_late, days_ago > first_days_ago / 2 as is_early
        from {{ ref("bq_ledger", "ledger_int_main_days") }}
        where run_count > 0 and first_days_ago >= 13
    )

select
    subject,
    max(case when is_early then billing_date end) as early_end_date,
    {%- for period in ["early", "late"] %}
        -- Only days with a run count, so that days that were not read make no period look cheap.
        {{ bq_ledger.count_if("is_" ~ period) }} as {{ period }}_days,
        {%- for column in ["run_count", "useful_usd", "capacity_usd", "bytes", "slot_hours", "seconds"] %}
            sum(case when is_{{ period }} then {{ column }} end) as {{ period }}_{{ column }},
        {%- endfor %}
    {%- endfor %}
    -- Welch's test on the days' logarithms: one dear day, or a weekly rhythm, is no trend.
    {%- for name, measure in measures.items() %}
        {%- set late = "case when is_late and %s > 0 then ln(%s) end" % (measure, measure) %}
        {%- set early = late.replace("is_late", "is_early") %}
        avg({{ late }}) - avg({{ early }})
        > {{ bq_ledger.finding_setting("trend_standard_errors") }}
        * sqrt(
            var_samp({{ late }}) / nullif(count({{ late }}), 0) + var_samp({{ early }}) / nullif(count({{ early }}), 0)
        ) as is_{{ name }}_rising{{ "," if not loop.last }}
    {%- endfor %}
from days
group by subject
having {{ bq_ledger.count_if("is_late") }} >= 3 and {{ bq_ledger.count_if("is_early") }} >= 5
