{{ config(materialized="ephemeral", enabled=bq_ledger.is_enabled()) }}

{%- set teams = bq_ledger.stored_setting("teams") %}
{%- set dataset = bq_ledger.dataset_of("table_name") %}

with
    known_tables as (select * from {{ ref("bq_ledger", "ledger_int_known_tables") }}),

    table_options as (
        select
            full_name as table_name,
            max(case when option_name = 'description' then option_value end) as quoted_description,
            max(case when option_name = 'labels' then option_value end) as labels
        from ({{ bq_ledger.latest_catalog_snapshot("raw_table_options", "option_name") }}) as snapshot_rows
        group by full_name
    ),

    -- A node's jobs build its production table unless they say that they wrote another.
    writes as (
        select
            coalesce(
                {{ bq_ledger.without_staging_suffix("jobs.destination_table") }}, known_tables.table_name
            ) as table_name,
            max(
                case
                    when
                        jobs.destination_table is not null
                        and not jobs.is_error
                        and jobs.destination_table not like '%dbt_tmp%'
                    then jobs.end_time
                end
            ) as last_refresh_time,
            case when min(jobs.team) = max(jobs.team) then min(jobs.team) end as writing_team,
            case when min(jobs.user_email) = max(jobs.user_email) then min(jobs.user_email) end as written_by,
            coalesce(sum(jobs.cost_usd), 0) as cost_usd
        from {{ ref("bq_ledger", "ledger_jobs") }} as jobs
        left join known_tables on jobs.tool = known_tables.tool and jobs.node_id = known_tables.node_id
        where
            {{ bq_ledger.in_consumer_days("jobs.billing_date") }}
            and coalesce(jobs.destination_table, known_tables.table_name) is not null
        group by 1
    ),

    every_table as (
        select table_name
        from known_tables
        union distinct
        select table_name
        from table_options
        union distinct
        select table_name
        from {{ ref("bq_ledger", "ledger_int_warehouse_columns") }}
        union distinct
        select table_name
        from writes
        where last_refresh_time is not null
        union distinct
        select table_name
        from {{ ref("bq_ledger", "ledger_consumers") }}
    ),

    described as (
        select
            table_name,
            known_tables.tool,
            known_tables.node_id,
            known_tables.kind,
            known_tables.table_type,
            known_tables.tags,
            known_tables.file_path,
            coalesce(
                nullif(trim(known_tables.description), ''),
                nullif(
                    {{ bq_ledger.json_field("('{\"text\": ' || table_options.quoted_description || '}')", "text") }}, ''
                ),
                nullif(trim(table_options.quoted_description, '"'), '')
            ) as description,
            {%- for column, label in [
                ("declared_team", "team"), ("owner", "owner"), ("support_channel", "support_channel"), ("refresh", "refresh")
            ] %}
                coalesce(
                    nullif(trim(known_tables.{{ column }}), ''),
                    {{ bq_ledger.first_group("table_options.labels", 'STRUCT\\("%s", "([^"]*)"\\)' % label) }}
                ) as {{ column }},
            {%- endfor %}
            writes.last_refresh_time,
            writes.writing_team,
            writes.written_by,
            coalesce(writes.cost_usd, 0) as build_cost_usd
        from every_table
        left join known_tables using (table_name)
        left join table_options using (table_name)
        left join writes using (table_name)
        where
            not {{ bq_ledger.matches("table_name", "\\._[^.]*\\.[^.]*$|(?i:\\.INFORMATION_SCHEMA\\b)|__dbt_tmp|\\*$") }}
    )

select
    *,
    coalesce(
        nullif({{ bq_ledger.owning_team(teams, "node_id", "declared_team", "table_name") }}, 'unattributed'),
        writing_team,
        'unattributed'
    ) as team,
    -- A table that only a job's text or list names may be long gone.
    (kind is not null or table_type is not null)
    and coalesce(kind, '') != 'source'
    and (
        {{ bq_ledger.fits_any("tags", bq_ledger.setting("gold_tags"), "(?:^|,)", "(?:,|$)") }}
        or {{ bq_ledger.fits_any(dataset, bq_ledger.setting("gold_datasets"), "(?:^|\\.)") }}
        or {{ bq_ledger.fits_any(bq_ledger.bare_table_name("table_name"), bq_ledger.setting("gold_names")) }}
    ) as is_gold
from described
