{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set factor = bq_ledger.finding_setting("pruning_factor") %}

with
    days as (
        select
            *, bytes / run_count as run_bytes, changed_rows / run_count as run_rows, useful_usd / run_count as run_usd
        from {{ ref("bq_ledger", "ledger_int_main_days") }}
        -- A full refresh reads everything on purpose.
        where is_incremental and not is_rebuilt and run_count > 0 and bytes > 0
    ),

    -- Each day is tried as the first after a step.
    steps as (
        select
            subject,
            billing_date,
            days_ago,
            tool_version,
            lag(tool_version) over by_day as version_before,
            dml_shape != lag(dml_shape) over by_day as has_new_sql,
            count(*) over week_before as days_before,
            count(*) over from_then_on as days_since,
            lag(run_bytes) over by_day as last_bytes,
            min(run_bytes) over from_then_on as least_bytes_since,
            {%- for measure in ["bytes", "rows", "usd"] %}
                avg(run_{{ measure }}) over week_before as {{ measure }}_before,
                avg(run_{{ measure }}) over from_then_on as {{ measure }}_since,
            {%- endfor %}
            sum(run_count) over from_then_on as runs_since
        from days
        window
            by_day as (partition by subject order by billing_date),
            week_before as (partition by subject order by billing_date rows between 7 preceding and 1 preceding),
            from_then_on as (partition by subject order by billing_date desc rows unbounded preceding)
    )

select
    subject,
    'work' as scope,
    (usd_since - usd_before) * runs_since / (days_ago + 1) * {{ bq_ledger.days_a_month() }} as saving_usd,
    billing_date as since_date,
    {{ bq_ledger.sentence("
        Since {billing_date} each run reads {bytes_since:bytes}, up from {bytes_before:bytes}, and costs
        {usd_since:usd}, up from {usd_before:usd}. The rows that it changes do not explain that.
    ") }}
    || case when has_new_sql then ' Its SQL changed that day.' else '' end
    || case
        when tool_version != version_before
        then ' ' || {{ bq_ledger.sentence("Its tool went from version {version_before} to {tool_version} that day.") }}
        else ''
    end as evidence,
    {{ bq_ledger.sentence("
        Compare its SQL before and after {billing_date}. Filter the source and the merge's target on the bare partition
        column, against a constant and not a subquery.
    ") }} as action
from steps
where
    days_before >= 3
    and days_since >= 2
    and least_bytes_since >= {{ factor }} * bytes_before
    -- Once a step is too old to have days before it, the day after must not pass for a new one.
    and least_bytes_since > 1.25 * last_bytes
    -- More bytes for as many more rows is more data, and no fault.
    and bytes_since / bytes_before >= {{ factor }} * coalesce(rows_since / nullif(rows_before, 0), 1)
qualify row_number() over (partition by subject order by least_bytes_since / bytes_before desc, billing_date) = 1
