{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
with
    attempts as (
        select
            table_name,
            origin,
            project_id,
            location,
            {{ bq_ledger.pacific_date("read_from") }} as first_date,
            {{ bq_ledger.pacific_date("read_to") }} as last_date,
            error is not null as is_failed,
            case
                when row_number() over (partition by table_name, project_id, location order by loaded_at desc) = 1
                then {{ bq_ledger.mask_message("error") }}
            end as problem
        from {{ bq_ledger.stored("loads") }}
        where read_to is not null
    ),

    -- A build reads only its own location. The others stay a gap until the runner lands them.
    never_tried as (
        select project_id, location
        from attempts
        where false
        {% for scope in bq_ledger.setting("jobs") or [] %}
            union all
            select {{ bq_ledger.literal(scope.project) }}, {{ bq_ledger.literal(scope.location | lower) }}
        {% endfor %}
    )

select distinct *
from attempts

union all

select
    'raw_jobs',
    'JOBS',
    project_id,
    location,
    {{ bq_ledger.today() }},
    {{ bq_ledger.today() }},
    true,
    'not read yet: run `bq-ledger ingest`'
from never_tried
left join attempts using (project_id, location)
where attempts.table_name is null
