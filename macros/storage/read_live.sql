{# The ledger's own project and location on BigQuery. One query can read only that location. #}
{% macro home_scope() %}
    {% if bq_ledger.dialect(bigquery=false, duckdb=true) %} {{ return(none) }} {% endif %}
    {% set location = target.location or adapter.get_dataset_location(bq_ledger.stored_relation("loads")) %}
    {{ return({"project": target.execution_project or target.database, "location": location | lower}) }}
{% endmacro %}

{# A step's post-hook: land what is due of the jobs, or of all other sources. It never fails the build. #}
{% macro read_live(is_jobs) %}
    {% set home = bq_ledger.home_scope() if execute and not bq_ledger.is_rehearsal() else none %}
    {% for read in (bq_ledger.live_reads(is_jobs) if home else []) if read.location == home.location %}
        {% set error = run_query(bq_ledger.land_in_sql(read))[0][0] %}
        {% if error and read.is_asked_for %}
            {% do bq_ledger.warn(bq_ledger.unreadable_message(read, error)) %}
        {% endif %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}

{# Jinja cannot catch an error, so BigQuery does. The script's result is the error, or null. #}
{% macro land_in_sql(read) %}
    {% set table = bq_ledger.stored_relation(read.table) %}
    {% set began = modules.datetime.datetime.now(modules.pytz.utc) %}
    {% set loaded_at = bq_ledger.timestamp_literal(began) %}
    {% set load_id = "'live-%s'" % local_md5([invocation_id, read.table, read.project, loaded_at] | join) %}
    {% set declared = bq_ledger.stored_table(read.table) %}
    {% set dated_by = declared.columns[declared.config.meta.dated_by] %}
    {% set columns = bq_ledger.stored_columns(read.table) | join(", ") %}
    {% set is_jobs = read.table == "raw_jobs" %}
    {# Jobs are filed under the day of the load, and other rows under their own. #}
    {% set landed = "%s where load_id = %s and data_date >= %s" % (
        table, load_id, bq_ledger.date_literal(began) if is_jobs else bq_ledger.date_literal(read.read_from, days_before=read.get("lag_days", 1))
    ) %}
    {% set record %}
        insert into {{ bq_ledger.stored_relation("loads") }} (
            load_id, loaded_at, table_name, origin, project_id, location, read_from, read_to,
            row_count, first_date, last_date, resume_from, error
        )
        select
            {{ load_id }}, {{ loaded_at }}, '{{ read.table }}', {{ bq_ledger.literal(read.origin) }},
            '{{ read.project }}', '{{ read.location }}',
            {{ bq_ledger.timestamp_literal(read.read_from) }}, {{ bq_ledger.timestamp_literal(read.read_to) }},
    {% endset %}

    begin
        insert into {{ table }} ({{ columns }})
        select {{ columns }}
        from (
            select *, {{ dated_by.name if dated_by.data_type == "date" else bq_ledger.pacific_date(dated_by.name) }} as data_date
            from (select *, {{ load_id }} as load_id, {{ loaded_at }} as loaded_at from ({{ read.select(read) }}))
        ) as new_rows
    {{ bq_ledger.without_known_jobs(read) if is_jobs and read.new_from }}
    ;

    {% if not is_jobs %}
            insert into {{ bq_ledger.stored_relation("versions") }} (table_name, data_date, change)
            select distinct '{{ read.table }}', data_date, {{ bq_ledger.number_for(load_id) }} from {{ landed }};
    {% endif %}
    {{ record }}
    count(*),
    min(data_date),
    max(data_date),
    {{ "min(if(state = 'DONE', null, creation_time))" if is_jobs else "null" }},
    null
    from {{ landed }}
    ;
    select cast(null as string) as error
    ;
    exception
    when error
    then {{ record }} 0, null, null, null, @@ error.message
    ;
    select @@ error.message as error
    ;
    end
{% endmacro %}

{# Each read overlaps the last by an hour, which on an hourly schedule would double the history. #}
{% macro without_known_jobs(read) %}
    left join
        (
            select distinct project_id, location, job_id, true as is_known
            from {{ bq_ledger.stored_relation("job_history") }}
            where
                data_date >= {{ bq_ledger.date_literal(read.new_from) }}
                and state = 'DONE'
                and starts_with(load_id, 'live-')
        ) using (project_id, location, job_id)
    where is_known is null
{% endmacro %}
