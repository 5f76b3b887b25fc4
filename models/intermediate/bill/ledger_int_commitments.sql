{{
    config(
        materialized="ledger_lookup",
        enabled=bq_ledger.is_enabled(),
        meta={"effective_from": "first_date", "unversioned": "valid_to"},
    )
}}
-- depends_on: {{ ref("bq_ledger", "ledger_stg_live_sources") }}
{%- set commitment = "project_id, location, commitment_id" %}

with
    sightings as (
        select *
        from {{ bq_ledger.stored("raw_commitments") }}
        where data_date >= date '1970-01-01' and {{ bq_ledger.in_whole("raw_commitments") }}
    ),

    snapshots as (select distinct project_id, location, loaded_at from sightings where change_timestamp is null),

    -- A snapshot has no dates, so it counts only for a commitment whose changes are not known.
    changes as (
        select *
        from sightings
        where true
        qualify
            row_number() over (
                partition by {{ commitment }}, change_timestamp, action order by loaded_at desc, state, slot_count desc
            )
            = 1
            and (change_timestamp is not null or count(change_timestamp) over (partition by {{ commitment }}) = 0)
    ),

    events as (
        select
            {{ commitment }},
            edition,
            commitment_plan,
            case when action = 'DELETE' or state != 'ACTIVE' then 0 else slot_count end as slot_count,
            coalesce(change_timestamp, commitment_start_time, timestamp '1970-01-02') as valid_from,
            case action when 'CREATE' then 1 when 'DELETE' then 3 else 2 end as step
        from changes

        -- The export began after the commitment did.
        union all
        select {{ commitment }}, edition, commitment_plan, slot_count, commitment_start_time, 0
        from changes
        where true
        qualify
            row_number() over (partition by {{ commitment }} order by change_timestamp, action) = 1
            and action != 'CREATE'
            and coalesce(state, 'ACTIVE') = 'ACTIVE'
            and commitment_start_time < change_timestamp

        -- Any other renewal plan carries on past the end of the term.
        union all
        select {{ commitment }}, edition, commitment_plan, 0, commitment_end_time, 3
        from changes
        where true
        qualify
            row_number() over (partition by {{ commitment }} order by change_timestamp desc, action desc) = 1
            and renewal_plan = 'NONE'
            and commitment_end_time is not null

        -- A later snapshot no longer lists it.
        union all
        select {{ commitment }}, edition, commitment_plan, 0, min(snapshots.loaded_at), 3
        from changes
        inner join snapshots using (project_id, location)
        where changes.change_timestamp is null and snapshots.loaded_at > changes.loaded_at
        group by {{ commitment }}, edition, commitment_plan
    )

select
    {{ commitment }},
    {{ bq_ledger.priced_edition("edition") }} as edition,
    {{ bq_ledger.priced_edition("edition") }}
    || case commitment_plan when 'ANNUAL' then '_1_YEAR' when 'THREE_YEAR' then '_3_YEARS' end as charge,
    slot_count,
    step,
    {{ bq_ledger.pacific_date("valid_from") }} as first_date,
    valid_from,
    lead(valid_from, 1, timestamp '9999-01-01') over (
        partition by {{ commitment }} order by valid_from, step
    ) as valid_to
from events
