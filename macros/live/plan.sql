{# The reads that are due: each is its source and scope, with the periods to read. #}
{% macro live_reads(is_jobs) %}
    {% set progress = bq_ledger.live_progress() %}
    {% set reads = [] %}
    {% for source in bq_ledger.live_sources(is_jobs) %}
        {% for scope in source.scopes %}
            {% set so_far = progress.get((source.table, source.origin, scope.project, scope.location), {}) %}
            {% set read = bq_ledger.plan_read(source, scope, so_far) %}
            {% if read %} {% do reads.append(read) %} {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(reads) }}
{% endmacro %}

{#
  What was read so far is one unbroken period. A read extends it up to now, and by `backfill_days`
  into the past. `new_from` is where the overlap begins, and is null on the first read.
#}
{% macro plan_read(source, scope, so_far) %}
    {% set delta = modules.datetime.timedelta %}
    {% set now = bq_ledger.now() %}
    {% set horizon = bq_ledger.midnight_before(now, source.history_days) %}
    {% set step_days = bq_ledger.setting("backfill_days") %}
    {% set is_recent = so_far.tried_at and delta(0) <= now - so_far.tried_at < delta(hours=source.every_hours) %}
    {% if is_recent and not (so_far.is_failing and source.is_asked_for) %} {{ return(none) }} {% endif %}

    {% if so_far.read_to and source.history_days %}
        {% set new_from = [so_far.read_to, now] | min - delta(hours=source.overlap_hours) %}
        {% set unfinished_from = [so_far.resume_from or new_from, so_far.read_to - delta(days=3)] | max %}
        {% set periods = [([[new_from, unfinished_from] | min, horizon] | max, now)] %}
        {% if so_far.read_from > horizon %}
            {% set back_to = [bq_ledger.midnight_before(so_far.read_from, step_days), horizon] | max %}
            {% do periods.append((back_to, so_far.read_from)) %}
        {% endif %}
    {% else %}
        {% set new_from = none %}
        {% set periods = [([bq_ledger.midnight_before(now, step_days), horizon] | max, now)] %}
    {% endif %}
    {{ return(dict(
        source, project=scope.project, location=scope.location, periods=periods, new_from=new_from,
        read_from=periods | map("first") | min, read_to=now, known_from=so_far.read_from or none,
    )) }}
{% endmacro %}

{% macro live_progress() %}
    {% set query %}
        select distinct
            table_name,
            origin,
            project_id,
            location,
            first_value(error is not null) over (scope order by loaded_at desc) as is_failing,
            cast(max(read_to) over scope as string) as tried_at,
            cast(min(case when error is null then read_from end) over scope as string) as read_from,
            cast(max(case when error is null then read_to end) over scope as string) as read_to,
            cast(first_value(resume_from) over (scope order by error is not null, loaded_at desc) as string) as resume_from
        from {{ bq_ledger.stored_relation("loads") }}
        where read_to is not null
        window scope as (partition by table_name, origin, project_id, location)
    {% endset %}
    {% set progress = {} %}
    {% for row in run_query(query) %}
        {% set so_far = {"is_failing": row["is_failing"]} %}
        {% for name in ["tried_at", "read_from", "read_to", "resume_from"] if row[name] %}
            {% do so_far.update({name: modules.datetime.datetime.fromisoformat(row[name][:19] ~ "+00:00")}) %}
        {% endfor %}
        {% do progress.update({(row["table_name"], row["origin"], row["project_id"], row["location"]): so_far}) %}
    {% endfor %}
    {{ return(progress) }}
{% endmacro %}

{# A literal bound on a timestamp column, for the periods of a read. #}
{% macro in_periods(read, column) %}
    {% set conditions = [] %}
    {% for first, last in read.periods %}
        {% do conditions.append("%s >= %s and %s < %s" % (
            column, bq_ledger.timestamp_literal(first), column, bq_ledger.timestamp_literal(last)
        )) %}
    {% endfor %}
    {{ return("(" ~ conditions | join(" or ") ~ ")") }}
{% endmacro %}

{% macro unreadable_message(read, error) %}
    {{ return("could not read %s of %s in %s, so the ledger lacks %s. It needs %s. BigQuery said: %s" % (
        read.origin, read.project, read.location, read.loss, read.grant, error
    )) }}
{% endmacro %}
