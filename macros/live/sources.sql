{#
  What can be read live. The runner renders the macros in this folder too, so each source is declared
  once, whether a build reads it in SQL or `ingest` lands it from another region.

  table          the stored table that it fills
  origin         the view or table that is read; progress is kept under this name
  scopes         the {project, location} pairs to read
  select         a macro from a read (see plan.sql) to GoogleSQL that gives the table's columns
  history_days   how far back it goes; 0 for a snapshot of the present
  overlap_hours  how far each read goes back into the last, for rows that show late
  lag_days       optional: how long before a read's period its rows may be dated, if more than a day
  every_hours    the least time between two reads
  is_asked_for   false for a source read by default, which may be refused without a warning
  grant, loss    what to grant if it is refused, and what the ledger lacks until then
#}
{% macro live_sources(is_jobs) %}
    {# Jobs are read apart from the rest, so that an hourly run reads only them and the tasks that claim them. #}
    {% if is_jobs %}
        {{ return([bq_ledger.jobs_source(bq_ledger.setting("jobs_view") | upper), bq_ledger.task_log_source()]) }}
    {% endif %}
    {{ return(bq_ledger.bill_sources() + bq_ledger.catalog_sources()) }}
{% endmacro %}

{# The projects and locations in the `jobs` setting, or else the ledger's own. #}
{% macro job_scopes() %}
    {% set given = bq_ledger.setting("jobs") %}
    {{ return(bq_ledger.distinct_scopes([bq_ledger.home_scope()] if given is none else given)) }}
{% endmacro %}

{# Where the table that a setting names is read, if it names one. #}
{% macro named_table_scopes(key) %}
    {% set table = bq_ledger.setting(key) %}
    {% if not table %} {{ return([]) }} {% endif %}
    {% set location = bq_ledger.setting(key ~ "_location") or (bq_ledger.home_scope() or {"location": "us"}).location %}
    {{ return([{"project": table.rsplit(".", 2)[0], "location": location | lower}]) }}
{% endmacro %}

{% macro distinct_scopes(given) %}
    {% set scopes = {} %}
    {% for scope in given | select %}
        {% set location = scope.location | lower %}
        {% do scopes.update({(scope.project, location): {"project": scope.project, "location": location}}) %}
    {% endfor %}
    {{ return(scopes.values() | list) }}
{% endmacro %}

{% macro information_schema(read, view) %}
    {{ return("`%s`.`region-%s`.INFORMATION_SCHEMA.%s" % (read.project, read.location, view)) }}
{% endmacro %}
