{# Reservations, storage and the billing export. Each is read once a day, and only those named in the settings warn. #}
{% macro bill_sources() %}
    {% set daily = {"every_hours": 20, "history_days": 0, "overlap_hours": 0} %}
    {% set capacity = dict(
        daily, scopes=bq_ledger.reservation_scopes(), is_asked_for=bq_ledger.setting("reservations") is not none
    ) %}
    {% set storage = dict(
        daily, scopes=bq_ledger.job_scopes(), is_asked_for=false,
        grant="roles/bigquery.metadataViewer on that project, and its option enable_info_schema_storage",
    ) %}
    {% set any_age = 3660 %}
    {{ return([
        dict(
            capacity, table="raw_reservation_minutes", origin="RESERVATIONS_TIMELINE",
            select=bq_ledger.select_reservation_minutes, history_days=180, overlap_hours=1,
            grant="bigquery.reservations.list (roles/bigquery.resourceViewer) on that project",
            loss="the cost of its idle slots",
        ),
        dict(
            capacity, table="raw_commitments", origin="CAPACITY_COMMITMENT_CHANGES",
            select=bq_ledger.select_commitments, lag_days=any_age,
            grant="bigquery.capacityCommitments.list (roles/bigquery.resourceViewer) on that project",
            loss="its commitments' rates",
        ),
        dict(
            storage, table="raw_storage_usage", origin="TABLE_STORAGE_USAGE_TIMELINE",
            select=bq_ledger.select_storage_usage, history_days=90, overlap_hours=96,
            loss="the storage that Google metered",
        ),
        dict(
            storage, table="raw_table_sizes", origin="TABLE_STORAGE", select=bq_ledger.select_table_sizes,
            loss="the last days' storage, and its cost under the other billing model",
        ),
        dict(
            storage, table="raw_billing_models", origin="SCHEMATA_OPTIONS", select=bq_ledger.select_billing_models,
            grant="bigquery.datasets.get (roles/bigquery.metadataViewer) on that project",
            loss="its datasets' billing models, until their storage is metered",
        ),
        dict(
            daily, table="raw_billing_export", origin=bq_ledger.setting("billing_export"),
            scopes=bq_ledger.named_table_scopes("billing_export"), is_asked_for=true,
            select=bq_ledger.select_billing_export, history_days=180, overlap_hours=24, lag_days=any_age,
            grant="bigquery.tables.getData (roles/bigquery.dataViewer) on that table",
            loss="the invoice",
        ),
    ]) }}
{% endmacro %}

{# The `reservations` setting, or else the administration projects that recent jobs name and those read before. #}
{% macro reservation_scopes() %}
    {% if bq_ledger.setting("reservations") is not none or not bq_ledger.job_scopes() %}
        {{ return(bq_ledger.distinct_scopes(bq_ledger.setting("reservations") or [])) }}
    {% endif %}
    {% set query %}
        {% for table in ["raw_jobs", "job_history"] %}
            select reservation_id from {{ bq_ledger.stored_relation(table) }}
            where data_date >= {{ bq_ledger.date_literal(bq_ledger.now(), days_before=7) }} and reservation_id is not null
            union distinct
        {% endfor %}
        select project_id || ':' || location || '.any' from {{ bq_ledger.stored_relation("loads") }}
        where table_name = 'raw_reservation_minutes' and read_to is not null and row_count > 0
        order by 1
    {% endset %}
    {% set scopes = [] %}
    {% for row in run_query(query) %}
        {% set parts = modules.re.fullmatch("([a-z0-9.:-]+):([A-Za-z0-9-]+)\\.[^.:]+", row["reservation_id"]) %}
        {% if parts %} {% do scopes.append({"project": parts.group(1), "location": parts.group(2)}) %} {% endif %}
    {% endfor %}
    {{ return(bq_ledger.distinct_scopes(scopes)) }}
{% endmacro %}

{% macro select_reservation_minutes(read) %}
    select
        project_id,
        '{{ read.location }}' as location,
        reservation_name,
        period_start,
        edition,
        coalesce(slot_capacity, slots_assigned) as baseline_slots,
        period_autoscale_slot_seconds as autoscale_slot_seconds,
        autoscale.current_slots as autoscale_current_slots,
        is_creation_region
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where {{ bq_ledger.in_periods(read, "period_start") }}
{% endmacro %}

{% macro select_commitments(read) %}
    select
        project_id,
        '{{ read.location }}' as location,
        capacity_commitment_id as commitment_id,
        change_timestamp,
        action,
        state,
        commitment_plan,
        renewal_plan,
        edition,
        slot_count,
        commitment_start_time,
        commitment_end_time
    from {{ bq_ledger.information_schema(read, read.origin) }}
{% endmacro %}

{% macro stored_table_names(read) %}
    project_id,
    '{{ read.location }}' as location,
    project_id || '.' || table_schema as dataset_name,
    project_id || '.' || table_schema || '.' || table_name as table_name
{% endmacro %}

{% macro select_storage_usage(read) %}
    select
        usage_date,
        {{ bq_ledger.stored_table_names(read) }}
        {%- for charge in bq_ledger.storage_charges() %}
            , cast(coalesce(billable_{{ charge }}_usage, 0) as int64) as {{ charge }}_mib_seconds
        {%- endfor %}
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where
        {% for first, last in read.periods %}
            {{ "or" if not loop.first }} usage_date
            between {{ bq_ledger.date_literal(first) }} and {{ bq_ledger.date_literal(last) }}
        {% endfor %}
{% endmacro %}

{% macro select_table_sizes(read) %}
    select
        {{ bq_ledger.date_literal(read.read_to) }} as snapshot_date,
        {{ bq_ledger.stored_table_names(read) }},
        table_type,
        deleted,
        {{ bq_ledger.storage_charges() | join("_bytes, ") }}_bytes,
        fail_safe_physical_bytes
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where total_logical_bytes > 0 or total_physical_bytes > 0 or fail_safe_physical_bytes > 0
{% endmacro %}

{% macro select_billing_models(read) %}
    select
        {{ bq_ledger.date_literal(read.read_to) }} as snapshot_date,
        catalog_name as project_id,
        catalog_name || '.' || schema_name as dataset_name,
        regexp_extract(lower(option_value), 'logical|physical') as billing_model
    from {{ bq_ledger.information_schema(read, read.origin) }}
    where option_name = 'storage_billing_model'
{% endmacro %}

{#
  Read by the time of export, which finds late rows however old their usage. Equal rows are exported
  together, so one read holds them all and needs neither labels nor resources to tell them apart.
#}
{% macro select_billing_export(read) %}
    select
        'live {{ read.origin }}' as export_form,
        usage_start_time,
        export_time,
        parse_date('%Y%m', invoice.month) as invoice_month,
        project.id as project_id,
        lower(location.location) as location,
        sku.description as sku,
        cast(null as string) as detail,
        cost_type,
        usage.amount_in_pricing_units as usage_amount,
        usage.pricing_unit,
        currency,
        currency_conversion_rate,
        cost,
        (select sum(credit.amount) from unnest(credits) as credit where credit.type = 'FREE_TIER') as free_tier_credits,
        (
            select sum(credit.amount) from unnest(credits) as credit where coalesce(credit.type, '') != 'FREE_TIER'
        ) as other_credits
    from `{{ read.origin }}`
    where
        starts_with(service.description, 'BigQuery') and {{ bq_ledger.in_periods(read, "export_time") }}
        {# Google's own tables are partitioned by the day of ingestion. A view over one has no such column. #}
        {% if modules.re.search("\\.gcp_billing_export_(resource_)?v1_[0-9A-F_]+$", read.origin) %}
            {% set slack = modules.datetime.timedelta(days=7) %}
            {% set partitions = [] %}
            {% for first, last in read.periods %} {% do partitions.append((first - slack, last + slack)) %} {% endfor %}
            and {{ bq_ledger.in_periods({"periods": partitions}, "_partitiontime") }}
        {% endif %}
{% endmacro %}
