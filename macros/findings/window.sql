{#
  The days that findings look at, as literals, since BigQuery prunes by nothing else. They end at the
  last whole day that was read. An export's final day may be cut short, so it counts only if it is
  yesterday. The history is twice as long as the window, so that a change has something to differ from.
#}
{% macro findings_window() %}
    {% set coverage = ref("bq_ledger", "ledger_coverage") %}
    {% set length = bq_ledger.finding_setting("window_days") %}
    {% set query %}
        select distinct cast(billing_date as string) as day
        from {{ coverage }}
        where is_read and billing_date <= {{ bq_ledger.today() }}
        order by day desc
        limit {{ length + 1 }}
    {% endset %}
    {% set read = [] %}
    {% if execute and not bq_ledger.is_rehearsal() and load_relation(coverage) %}
        {% for row in run_query(query) %}
            {% do read.append(modules.datetime.date.fromisoformat(row[0] | string)) %}
        {% endfor %}
    {% endif %}

    {% set day = modules.datetime.timedelta(days=1) %}
    {% set yesterday = bq_ledger.midnight_before(bq_ledger.now(), 1).date() %}
    {% set whole = read if read[:1] == [yesterday] else read[1:] %}
    {% set last = whole[0] if whole else yesterday %}
    {% set recent = whole | select("gt", last - length * day) | list %}
    {{ return({
        "last_date": "date '%s'" % last,
        "first_date": "date '%s'" % (last - (length - 1) * day),
        "history_date": "date '%s'" % (last - (2 * length - 1) * day),
        "days": length if whole | length > recent | length or not recent else (last - recent[-1]).days + 1,
        "is_long_enough": recent | length >= bq_ledger.finding_setting("min_days"),
    }) }}
{% endmacro %}

{# JOBS_BY_USER hides everyone else's queries, so by it nothing can be called unused. #}
{% macro sees_every_job() %} {{ return(bq_ledger.setting("jobs_view") != "JOBS_BY_USER") }} {% endmacro %}

{% macro days_a_month() %} {{ return(30) }} {% endmacro %}

{# Work that has not run in the window's last week is taken as dealt with. #}
{% macro is_current(days_ago) %} {{ return(days_ago ~ " < 7") }} {% endmacro %}

{# A job's work is its node, or else its account, in one environment. All of production is one. #}
{% macro work_columns() %}
    coalesce(node_id, user_email, 'unattributed') as subject,
    case
        when
            lower(environment)
            in ({{ bq_ledger.literals(bq_ledger.setting("production_environments") | map("lower")) }})
        then ''
        else coalesce(environment, '')
    end as work_environment
{% endmacro %}
