{% macro jobs_source(view) %}
    {% set grants = {
        "JOBS_BY_PROJECT": "bigquery.jobs.listAll (roles/bigquery.resourceViewer) on that project",
        "JOBS_BY_USER": "bigquery.jobs.list (roles/bigquery.user) on that project",
        "JOBS_BY_FOLDER": "bigquery.jobs.listAll (roles/bigquery.resourceViewer) on that project's folder",
        "JOBS_BY_ORGANIZATION": "bigquery.jobs.listAll (roles/bigquery.resourceViewer) on the organisation",
    } %}
    {% if view not in grants %}
        {% do bq_ledger.refuse("ledger_jobs_view: expected one of " ~ grants | join(", ")) %}
    {% endif %}
    {{ return({
        "table": "raw_jobs",
        "origin": view,
        "scopes": bq_ledger.job_scopes(),
        "select": bq_ledger.select_jobs,
        "history_days": 180,
        "overlap_hours": 1,
        "every_hours": 0,
        "is_asked_for": true,
        "grant": grants[view],
        "loss": "its jobs",
    }) }}
{% endmacro %}

{# The folder's and the organisation's views have no query text, and cannot be relied on for DML counts. #}
{% macro select_jobs(read) %}
    {% set is_whole = read.origin in ["JOBS_BY_PROJECT", "JOBS_BY_USER"] %}
    select
        project_id,
        '{{ read.location }}' as location,
        job_id,
        parent_job_id,
        creation_time,
        start_time,
        end_time,
        state,
        job_type,
        statement_type,
        user_email,
        cache_hit,
        total_bytes_processed,
        total_bytes_billed,
        total_slot_ms,
        reservation_id,
        edition,
        transaction_id,
        (
            select string_agg(label.key || '=' || coalesce(label.value, ''), '\n' order by position)
            from unnest(labels) as label
            with
            offset as position
        ) as labels,
        (
            select string_agg(distinct name, ',' order by name)
            from
                (
                    select t.project_id || '.' || t.dataset_id || '.' || t.table_id as name
                    from unnest(referenced_tables) as t
                )
        ) as referenced_tables,
        destination_table.project_id
        || '.'
        || destination_table.dataset_id
        || '.'
        || destination_table.table_id as destination_table,
        {% for change in ["inserted", "updated", "deleted"] -%}
            {{ "dml_statistics.%s_row_count" % change if is_whole else "cast(null as int64)" }}
            as {{ change }}_row_count,
        {% endfor -%}
        (
            select stage.records_written
            from unnest(job_stages) as stage
            with
            offset as position
            where ends_with(stage.name, 'Output')
            order by position desc
            limit 1
        ) as output_row_count,
        error_result.reason as error_reason,
        error_result.message as error_message,
        query_info.query_hashes.normalized_literals as query_hash,
        {{ "query" if is_whole else "cast(null as string)" }} as query
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where
        {{ bq_ledger.in_periods(read, "creation_time") }}
        {% if read.new_from %}
            -- Reaching back for an unfinished job need not bring again all that had finished.
            and (
                state != 'DONE'
                or greatest(creation_time, coalesce(end_time, creation_time))
                >= {{ bq_ledger.timestamp_literal(read.new_from) }}
                or creation_time < {{ bq_ledger.timestamp_literal(read.known_from) }}
            )
        {% endif %}
{% endmacro %}
