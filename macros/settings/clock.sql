{% macro now() %}
    {% set as_of = bq_ledger.setting("as_of") %}
    {% if as_of is none %} {{ return(run_started_at) }} {% endif %}
    {% set moment = modules.datetime.datetime.fromisoformat((as_of | string).replace("Z", "+00:00")) %}
    {{ return(moment if moment.tzinfo else moment.replace(tzinfo=modules.pytz.utc)) }}
{% endmacro %}

{# The clock's Pacific day, or one some days before it, as a date literal. #}
{% macro today(days_ago=0) %} {{ return(bq_ledger.date_literal(bq_ledger.now(), days_ago)) }} {% endmacro %}

{% macro date_literal(moment, days_before=0) %}
    {{ return("date '%s'" % bq_ledger.midnight_before(moment, days_before).date()) }}
{% endmacro %}

{# The start of the moment's Pacific day, or of one some days before it. #}
{% macro midnight_before(moment, days) %}
    {% set pacific = modules.pytz.timezone("America/Los_Angeles") %}
    {% set day = moment.astimezone(pacific).date() - modules.datetime.timedelta(days=days) %}
    {{ return(pacific.localize(modules.datetime.datetime(day.year, day.month, day.day))) }}
{% endmacro %}
