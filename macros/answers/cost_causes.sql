{#
  Splits a change in cost into causes that sum to it. `sides` names rows of ledger_cost_drivers with
  two more columns: `period_date`, which tells comparisons apart, and `is_now`, false for the
  earlier side. `bq-ledger why` renders this too, so it is plain SQL that both warehouses read.
#}
{% macro cost_causes(sides) %}
    with
        by_rate as (
            select
                period_date,
                team,
                line,
                subject,
                sum(case when is_now then cost_usd else 0 end) as now_usd,
                sum(case when is_now then 0 else cost_usd end) as then_usd,
                sum(case when is_now then run_count else 0 end) as now_runs,
                sum(case when is_now then 0 else run_count end) as then_runs,
                nullif(sum(case when is_now then units end), 0) as now_units,
                nullif(sum(case when not is_now then units end), 0) as then_units,
                -- Prefixed with the day, so that the greatest is the latest.
                max(case when is_now then cast(billing_date as string) || main_shape end) as now_shape,
                string_agg(case when not is_now then query_shapes end, ',') as then_shapes,
                max(case when is_now then cast(billing_date as string) || tool_version end) as now_version,
                max(case when not is_now then cast(billing_date as string) || tool_version end) as then_version
            from {{ sides }}
            group by period_date, team, line, subject, rate_key
        ),

        by_subject as (
            select
                period_date,
                team,
                line,
                subject,
                sum(now_usd) as now_usd,
                sum(then_usd) as then_usd,
                cast(sum(now_runs) as int64) as now_runs,
                cast(sum(then_runs) as int64) as then_runs,
                -- What today's usage costs, less what it would have cost at the earlier rates.
                coalesce(sum(by_rate.now_usd - now_units * by_rate.then_usd / then_units), 0) as price_usd,
                coalesce(strpos(string_agg(then_shapes, ','), substr(max(now_shape), 11)) = 0, false) as is_sql_changed,
                substr(max(now_version), 11) as now_version,
                substr(max(then_version), 11) as then_version
            from by_rate
            group by period_date, team, line, subject
        ),

        effects as (
            select
                *,
                line = 'jobs' and now_runs > 0 and then_runs > 0 as is_ongoing,
                (now_runs - then_runs) * then_usd / nullif(then_runs, 0) as runs_usd,
                case when is_sql_changed then '; the SQL changed' else '' end || coalesce(
                    '; dbt went from ' || nullif(then_version, now_version) || ' to ' || now_version, ''
                ) as what_changed
            from by_subject
        ),

        causes as (
            select
                period_date,
                team,
                subject,
                case when line != 'jobs' then line when then_runs = 0 then 'new_work' else 'stopped_work' end as kind,
                now_usd - then_usd as change_usd,
                case
                    when line = 'price'
                    then 'slots count at commitment rates, on the days that they ran'
                    when line != 'jobs'
                    then cast(null as string)
                    when then_runs = 0
                    then 'paid jobs: ' || cast(now_runs as string) || ', none before'
                    else 'paid jobs: none, ' || cast(then_runs as string) || ' before'
                end as detail
            from effects
            where not is_ongoing

            union all

            select
                period_date,
                team,
                subject,
                case when runs_usd > 0 then 'more_runs' else 'fewer_runs' end,
                runs_usd,
                'paid jobs: '
                || cast(now_runs as string)
                || ', '
                || cast(then_runs as string)
                || ' before'
                || what_changed
            from effects
            where is_ongoing

            union all

            select
                period_date,
                team,
                subject,
                case when now_usd - then_usd - price_usd > runs_usd then 'dearer_runs' else 'cheaper_runs' end,
                now_usd - then_usd - price_usd - runs_usd,
                'each job costs ' || cast(
                    cast(
                        round(100 * (now_usd - price_usd) * then_runs / nullif(then_usd * now_runs, 0)) as int64
                    ) as string
                )
                || '% of what it did'
                || what_changed
            from effects
            where is_ongoing

            union all

            select period_date, team, subject, 'price', price_usd, 'the rate changed'
            from effects
            where is_ongoing
        )

    -- Less than this is what floats leave of a subtraction.
    select *
    from causes
    where abs(change_usd) > 1e-11
{% endmacro %}
