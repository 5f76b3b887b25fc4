{#
  A model says what it reads with these conditions. Each compiles to a marker and `true`, so the
  compiled SQL is a valid full build. The materialization reads the markers to learn the model's
  inputs, and swaps each for literal dates. See docs/architecture.md.
#}
{# A day of this model reads this table from `before` days before it to `after` days after it. #}
{% macro in_changed_days(table_name, column, before=0, after=0) %}
    {{ return("/*<days %s %s %s %s>*/ true" % (table_name, column, before, after)) }}
{% endmacro %}

{# A day of this model reads whatever in this table dates from that day or earlier. #}
{% macro up_to_changed_days(table_name) %} {{ return("/*<since %s>*/ true" % table_name) }} {% endmacro %}

{# Any change to this table changes the whole of this model; with `once_dated`, only once that input has a dated version. #}
{% macro in_whole(table_name, once_dated=none) %}
    {{ return("/*<whole %s>*/ true" % ([table_name, once_dated] | select | join(" "))) }}
{% endmacro %}

{% macro marked_inputs(sql) %}
    {% set inputs = [] %}
    {% for marker in modules.re.findall("/\\*<((?:days|since|whole) [\\w. ]+)>\\*/ true", sql) | unique %}
        {% set words = marker.split() + ["", 0, 0] %}
        {% do inputs.append({
            "marker": "/*<%s>*/ true" % marker, "kind": words[0], "table_name": words[1],
            "column": words[2], "before": words[3] | int, "after": words[4] | int,
        }) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{% macro with_literal_bounds(sql, days) %}
    {% set bounded = namespace(sql=sql) %}
    {% for input in bq_ledger.marked_inputs(sql) if input.kind == "days" %}
        {% set condition = bq_ledger.within_days(input.column, days, input.before, input.after) %}
        {% set bounded.sql = bounded.sql.replace(input.marker, condition) %}
    {% endfor %}
    {{ return(bounded.sql) }}
{% endmacro %}

{# BigQuery prunes partitions only by constants. `days` are sorted ISO dates. #}
{% macro within_days(column, days, before=0, after=0) %}
    {% set date = modules.datetime.date %}
    {% set ranges = [] %}
    {% for day in days %}
        {% set number = date.fromisoformat(day).toordinal() %}
        {% set joins_last = ranges and number - before <= ranges[-1][1] + 1 %}
        {% do ranges.append([ranges.pop()[0] if joins_last else number - before, number + after]) %}
    {% endfor %}
    {% set conditions = [] %}
    {% for first, last in ranges %}
        {% do conditions.append(
            "%s between date '%s' and date '%s'" % (column, date.fromordinal(first), date.fromordinal(last))
        ) %}
    {% endfor %}
    {{ return("(" ~ (conditions | join(" or ") or column ~ " < date '0001-01-01'") ~ ")") }}
{% endmacro %}

{# A script may queue for a day and run for another, so a day's jobs are read with the two days before. #}
{% macro job_span_days() %} {{ return(2) }} {% endmacro %}

{# A job's shape has a sample in the month of its creation, so at most this many days before it is billed. #}
{% macro sample_reach_days() %} {{ return(30 + bq_ledger.job_span_days()) }} {% endmacro %}

{# A run is filed under its first day, so it reads as many days either side as the longest run lasted. #}
{% macro in_changed_runs(table_name, column) %}
    {% set runs = ref("bq_ledger", "ledger_runs") %}
    {% set spans = [bq_ledger.job_span_days()] %}
    {% if execute and not bq_ledger.is_rehearsal() and load_relation(runs) %}
        {% set longest = "select coalesce(max(%s), 0) from %s" % (bq_ledger.days_between("run_date", "last_date"), runs) %}
        {% do spans.append(run_query(longest)[0][0] | int) %}
    {% endif %}
    {{ return(bq_ledger.in_changed_days(table_name, column, before=spans | max, after=spans | max)) }}
{% endmacro %}
