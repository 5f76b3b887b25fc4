{# The on-run-end macro. It sends its own statements and returns no text, so that dbt has nothing to fail on. #}
{% macro log_run(results) %}
    {% if not (bq_ledger.is_run() and results and bq_ledger.logs_runs()) %} {{ return("") }} {% endif %}

    {% set problem = bq_ledger.foreseen_problem() or bq_ledger.log_results(results) %}
    {% if problem %}
        {% set fix = "It needs roles/bigquery.dataEditor on the datasets %s and %s, and bigquery.datasets.create "
            "(roles/bigquery.user) until they exist. " % (bq_ledger.dataset(), bq_ledger.dataset() ~ "_raw") %}
        {% do bq_ledger.warn("did not log this run. %sCause: %s" % (fix if bq_ledger.is_denial(problem) else "", problem)) %}
    {% elif bq_ledger.dialect(bigquery=not bq_ledger.is_ledger_alone(results), duckdb=true) %}
        {% if bq_ledger.dialect(bigquery=true, duckdb=false) or "raw_jobs" in bq_ledger.existing_stored_tables() %}
            {% do bq_ledger.log_jobs() %}
        {% endif %}
    {% endif %}
    {{ return("") }}
{% endmacro %}

{# An hourly run of just the ledger's models would pay to read JOBS twice. Its next full build logs these jobs. #}
{% macro is_ledger_alone(results) %}
    {{ return(project_name != "bq_ledger" and not results | rejectattr("node.package_name", "eq", "bq_ledger") | list) }}
{% endmacro %}

{# `compile` and `docs generate` render the hooks too, and `source freshness` runs them. #}
{% macro is_run() %}
    {{ return(execute and flags.WHICH in ["build", "run", "test", "seed", "snapshot", "clone", "retry"]) }}
{% endmacro %}

{# Unless told otherwise the ledger logs a host's runs, and not its own builds. #}
{% macro logs_runs() %}
    {% set given = bq_ledger.setting("log_runs") %}
    {% set is_wanted = project_name != "bq_ledger" if given is none else given | string | lower not in ["false", "0", "no", "off"] %}
    {{ return(is_wanted and "source.bq_ledger.bq_ledger.raw_runs" in graph.sources) }}
{% endmacro %}

{# exceptions.warn would fail a host that builds with --warn-error. #}
{% macro warn(message) %} {% do log("WARNING: bq_ledger " ~ message, info=true) %} {% endmacro %}

{% macro is_denial(problem) %} {{ return("denied" in problem | lower) }} {% endmacro %}

{# What every row that this invocation stores about the moment has in common, as SQL. #}
{% macro invocation_columns(load_id, moment) %}
    {{ return({
        "load_id": bq_ledger.literal(load_id),
        "loaded_at": bq_ledger.wall_clock(),
        "data_date": bq_ledger.date_literal(moment),
        "tool": "'dbt'",
        "run_id": bq_ledger.literal(invocation_id),
        "environment": bq_ledger.literal(target.name),
    }) }}
{% endmacro %}
