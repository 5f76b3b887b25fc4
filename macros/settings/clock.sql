{% macro now() %}
    {% set as_of = bq_ledger.setting("as_of") %}
    {% if as_of is none %} {{ return(run_started_at) }} {% endif %}
    {% set moment = modules.datetime.datetime.fromisoformat((as_of | string).replace("Z", "+00:00")) %}
    {{ return(moment if moment.tzinfo else moment.replace(tzinfo=modules.pytz.utc)) }}
{% endmacro %}

{# The clock's Pacific day, or one some days before it, as a date literal. #}
{% macro today(days_ago=0) %}
    {% set day = bq_ledger.now().astimezone(modules.pytz.timezone("America/Los_Angeles")).date() %}
    {{ return("date '%s'" % (day - modules.datetime.timedelta(days=days_ago))) }}
{% endmacro %}
