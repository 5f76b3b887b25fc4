{# The days over which readers and costs are counted, today included. #}
{% macro in_consumer_days(column) %}
    {{ return("%s between %s and %s" % (
        column, bq_ledger.today(days_ago=bq_ledger.setting("consumer_days") - 1), bq_ledger.today()
    )) }}
{% endmacro %}

{# Whether the text fits one of the patterns. `*` is the only wildcard, and case is ignored. #}
{% macro fits_any(text, patterns, before="^", after="$") %}
    {% set choices = [] %}
    {% for pattern in patterns %} {% do choices.append(bq_ledger.wildcard_regex(pattern, "[^,]*")) %} {% endfor %}
    {% set fits = bq_ledger.matches(text, "(?i)%s(?:%s)%s" % (before, choices | join("|"), after)) %}
    {{ return("coalesce(%s, false)" % fits if choices else "false") }}
{% endmacro %}

{% macro bare_table_name(table_name) %} {{ return(bq_ledger.first_match(table_name, "[^.]*$")) }} {% endmacro %}

{# Whether a query's name for a table, which may be partial or end in `*`, fits one in this comma-separated list. #}
{% macro names_one_of(written_name, table_names) %}
    strpos('.' || replace({{ table_names }}, ',', ',.') || ',', '.' || replace({{ written_name }} || ',', '*,', '')) > 0
{% endmacro %}
