-- One row of INFORMATION_SCHEMA.JOBS for each statement of each run.
-- The last four columns are not in JOBS: the bill and the tools' own files are made from them.
with outcomes as (
    select
        *,
        md5($seed || ' ' || serial) as hex,
        replace(replace(id_pattern, '{uuid}', hex::uuid::text), '{hex}', hex[:24]) as top_id,
        statement_type is not distinct from 'SCRIPT' as is_script,
        (failed or cancelled) and (is_last or is_script) as has_error,
        start + seconds * share_before as began,
        -- A script shows the sum of its children, of which the last may have failed.
        case
            when is_script then [first_share, if(failed, 0, 1 - first_share)]
            else [if(failed and is_last, 0, share)]
        end as billed_shares,
        list_sum([(tib * part * 2 ** 40)::bigint for part in billed_shares])::bigint as processed,
        list_sum([
            if(tib * part = 0, 0, greatest(ceil(tib * part * 2 ** 20), 10))::bigint * 1048576
            for part in billed_shares
        ])::bigint as billed,
        -- A merge's rows follow what its first step read, however much of its target it scans.
        coalesce(table_rows * (1 + growth) ** (day - $days), tib * first_share * 2 ** 40 / 28000)::bigint
            as row_count,
        if(shape = 0, '', '_' || shape::bigint) as alias,
        not (cached or hides_bytes or has_error or is_script or share = 0) as shows_plan
    from statements
)

select
    project_id,
    location,
    if(position = 0, top_id, 'script_job_' || hex || '_' || (position - 1)) as job_id,
    if(position = 0, null, top_id) as parent_job_id,
    to_timestamp(round(began, 3)) as creation_time,
    to_timestamp(round(began + 0.1, 3)) as start_time,
    to_timestamp(round(began + 0.1 + seconds * if(share = 0, 1, share), 3)) as end_time,
    'DONE' as state,
    if(sql is null, 'LOAD', 'QUERY') as job_type,
    statement_type,
    'INTERACTIVE' as priority,
    user_email,
    sql.replace('{alias}', alias)
        .replace('{date}', ($first_date + day::int - 3)::text)
        .replace('{version}', if(day < $upgrade_day, $old_version, $new_version))
        .replace('{number}', number || $padding) as query,
    if(is_script or sql is null, null, cached) as cache_hit,
    if(hides_bytes and not cached or sql is null, null, processed) as total_bytes_processed,
    if(hides_bytes and not cached or sql is null, null, billed) as total_bytes_billed,
    if(
        is_script,
        (slot_hours * first_share * 3600000)::bigint
        + (slot_hours * (1 - first_share) * 3600000)::bigint,
        nullif((slot_hours * share * 3600000)::bigint, 0)
    ) as total_slot_ms,
    case
        when sql is null then 'default-pipeline'
        when not (is_script or cached) then reservation
    end as reservation_id,
    if(reservation_id = reservation, 'ENTERPRISE', null) as edition,
    [
        {'key': tag.key, 'value': case tag.value when '{run}' then run_id when '{hex}' then hex else tag.value end}
        for tag in labels
    ] || [{'key': 'tag_' || n, 'value': 'value_' || (number + n) % 50} for n in range($extra_labels)]
        as labels,
    if(cached, [], reads) as referenced_tables,
    case
        when statement_type = 'SELECT'
            then {'project_id': project_id, 'dataset_id': '_' || md5(user_email), 'table_id': 'anon' || hex}
        else writes
    end as destination_table,
    if(
        statement_type = 'MERGE' and not has_error,
        {'inserted_row_count': row_count, 'deleted_row_count': 0::bigint, 'updated_row_count': row_count // 9},
        null
    ) as dml_statistics,
    case
        when has_error and failed then {'reason': error_reason, 'location': 'query', 'message': error_message}
        when has_error then {'reason': 'stopped', 'location': null, 'message': 'Job execution was cancelled: User requested cancellation'}
    end as error_result,
    if(
        shows_plan,
        [{'name': 'S02: Output', 'records_written': if(writes is null, number % 5000, row_count)}],
        []
    ) as job_stages,
    {'query_hashes': {'normalized_literals': case
        when cached or not $hashes then null
        when shape = 0 then query_hash
        else sha256(query_hash || alias)
    end}} as query_info,
    billed as true_bytes_billed,
    row_count,
    run_id,
    subject
from outcomes
