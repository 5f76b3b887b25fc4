{# Land the run and its results, as `ingest` would from run_results.json. Returns what stopped it, if anything. #}
{% macro log_results(results) %}
    {% set shared = bq_ledger.invocation_columns("hook-" ~ invocation_id, run_started_at) %}
    {% set began = bq_ledger.timestamp_literal(run_started_at) %}
    {% set day = bq_ledger.midnight_before(run_started_at, 0).date() %}
    {% set run = dict(
        shared,
        project_name=bq_ledger.literal(project_name),
        start_time=began,
        end_time=shared.loaded_at,
        command=bq_ledger.literal(flags.WHICH),
        tool_version=bq_ledger.literal(dbt_version),
        action_count=results | length,
    ) %}
    {% set columns = [
        "node_id", "status", "start_time", "end_time", "duration_seconds",
        "row_count", "message", "job_id", "job_project_id", "job_location",
    ] %}

    {% for select in bq_ledger.select_rows("raw_node_runs", columns, bq_ledger.result_rows(results)) %}
        {% set inserts %}
            {{ bq_ledger.insert_rows("raw_node_runs", dict(shared, run_start_time=began), columns, select) }}
            {{ bq_ledger.touch_days("raw_node_runs", [day]) }}
            {% if loop.last %}
                insert into {{ bq_ledger.stored_relation("raw_runs") }} ({{ run | join(", ") }})
                values ({{ run.values() | join(", ") }});
                {{ bq_ledger.touch_days("raw_runs", [day]) }}
            {% endif %}
        {% endset %}
        {% set problem = bq_ledger.insert_with_retry(inserts, loop.first) %}
        {% if problem %} {{ return(problem) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# Two first runs may collide while they create the tables. The second try finds them there. #}
{% macro insert_with_retry(inserts, is_first, is_retry=false) %}
    {% set statements = (bq_ledger.prepare_for_hook() if is_first else "") ~ bq_ledger.all_or_nothing(inserts) %}
    {% set problem = bq_ledger.attempt(statements)[0]["problem"] %}
    {% if problem and not is_retry and not bq_ledger.is_denial(problem) %}
        {{ return(bq_ledger.insert_with_retry(inserts, is_first, is_retry=true)) }}
    {% endif %}
    {{ return(problem) }}
{% endmacro %}

{# Only the tables that the hook writes: a developer's dataset may never see a build of the ledger. #}
{% macro prepare_for_hook() %}
    {% set written = ["settings", "versions", "raw_runs", "raw_node_runs", "ledger_dbt_job_log"] %}
    {% set missing = bq_ledger.missing_tables() | select("in", written) | list %}
    {{ bq_ledger.stop_at_newer_format() if "settings" not in missing }}
    {{ bq_ledger.declare_types() }}
    {{ bq_ledger.create_tables(missing) }}
    {{ bq_ledger.store_setting("format", bq_ledger.stored_format()) if "settings" in missing }}
{% endmacro %}

{# This loop may run 20,000 times, so it calls no macro. #}
{% macro result_rows(results) %}
    {% set rows = [] %}
    {% for result in results %}
        {%- set response = result.adapter_response or {} %}
        {%- set began = result.timing | map(attribute="started_at") | select | min %}
        {%- set ended = result.timing | map(attribute="completed_at") | select | max %}
        {#- Adapters report -1 where they do not know. #}
        {%- set row_count = response["rows_affected"] | int(-1) if "rows_affected" in response else -1 %}
        {%- do rows.append([
            result.node.unique_id,
            result.status | string,
            began | string or none,
            ended | string or none,
            result.execution_time,
            row_count if row_count >= 0 else none,
            result.message | string if result.message else none,
            response["job_id"] or none,
            response["project_id"] or none,
            response["location"] | lower if response["location"] else none,
        ]) %}
    {%- endfor %}
    {{ return(rows) }}
{% endmacro %}
