{# Log this invocation's finished jobs and print their cost. #}
{% macro log_jobs() %}
    {% set since = bq_ledger.date_literal(bq_ledger.earliest_job_time()) %}
    {% set statements %}
        create or replace temp table ledger_invocation_jobs as {{ bq_ledger.invocation_jobs() }};
        {{ bq_ledger.add_to_job_log(bq_ledger.unlogged_jobs("ledger_invocation_jobs", "billing_date >= " ~ since)) }}
    {% endset %}
    {% set costs = bq_ledger.attempt(statements, bq_ledger.cost_by_node("ledger_invocation_jobs")) %}
    {% set problem = costs[0]["problem"] if costs else none %}
    {% if problem %}
        {% set fix = "It needs bigquery.jobs.list (roles/bigquery.user) on %s, to read JOBS_BY_USER. " % target.execution_project %}
        {% do bq_ledger.warn("logged this run's results, but not its jobs. %sCause: %s" % (
            fix if bq_ledger.is_denial(problem) else "", problem
        )) %}
    {% else %} {% do bq_ledger.print_cost(costs) %}
    {% endif %}
{% endmacro %}

{# This machine's clock may be ahead of Google's. #}
{% macro earliest_job_time() %} {{ return(run_started_at - modules.datetime.timedelta(minutes=15)) }} {% endmacro %}

{# The finished jobs that the caller can see since the run began, with the columns of raw_jobs. #}
{% macro recent_jobs() %}
    {% set since = bq_ledger.earliest_job_time() %}
    {% if bq_ledger.dialect(bigquery=true, duckdb=false) %}
        {{ bq_ledger.select_jobs({
            "origin": "JOBS_BY_USER",
            "project": target.execution_project,
            "location": bq_ledger.ledger_location() | lower,
            "periods": [(since, modules.datetime.datetime.now(modules.pytz.utc) + modules.datetime.timedelta(days=1))],
        }) }}
    {% else %}
        select *
        from {{ bq_ledger.stored_relation("raw_jobs") }}
        where creation_time >= {{ bq_ledger.timestamp_literal(since) }}
        qualify
            row_number() over (
                partition by project_id, lower(location), job_id order by state = 'DONE' desc, loaded_at desc
            )
            = 1
    {% endif %}
{% endmacro %}

{# Windows carry a script's label and node to its children, where a join would read the view twice. #}
{% macro invocation_jobs() %}
    with
        with_comments as (
            select
                *,
                coalesce(parent_job_id, job_id) as root_job_id,
                {{ bq_ledger.label(bq_ledger.label_lines("labels"), "dbt_invocation_id") }} as labelled_run_id,
                {{ bq_ledger.first_comments("query") }} as first_comments,
                {{ bq_ledger.last_comment("query") }} as last_comment
            from ({{ bq_ledger.recent_jobs() }}) as recent_jobs
        ),

        with_json as (
            select *, {{ bq_ledger.comment_json("first_comments", "last_comment") }} as comment_json from with_comments
        ),

        jobs as (
            select
                *,
                parent_job_id is null
                and count(parent_job_id) over script > 0
                and {{ bq_ledger.may_be_script() }} as has_children,
                max(trim(labelled_run_id, '_')) over script as run_id,
                max(
                    case
                        when parent_job_id is null and {{ bq_ledger.json_field("comment_json", "app") }} = 'dbt'
                        then {{ bq_ledger.json_field("comment_json", "node_id") }}
                    end
                ) over script as comment_node_id
            from with_json
            window script as (partition by project_id, root_job_id)
        ),

        -- For a host whose query comment names no node.
        claims as (
            select job_id as root_job_id, min(node_id) as claimed_node_id
            from {{ bq_ledger.stored_relation("raw_node_runs") }}
            where
                data_date = {{ bq_ledger.date_literal(run_started_at) }}
                and run_id = {{ bq_ledger.literal(invocation_id) }}
            group by job_id
        )

    select
        run_id,
        {{ bq_ledger.literal(target.name) }} as environment,
        coalesce(claimed_node_id, comment_node_id) as node_id,
        project_id,
        lower(location) as location,
        job_id,
        parent_job_id,
        has_children,
        creation_time,
        start_time,
        end_time,
        {{ bq_ledger.pacific_date("coalesce(end_time, creation_time)") }} as billing_date,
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
        inserted_row_count,
        updated_row_count,
        deleted_row_count,
        error_reason,
        {{ bq_ledger.mask_message("error_message") }} as error_message
    from jobs
    left join claims using (root_job_id)
    where run_id = {{ bq_ledger.literal(invocation_id) }} and state = 'DONE'
{% endmacro %}
