{# A table partitioned by `meta.day_column`, in which a run replaces just the days whose inputs changed. #}
{% materialization ledger_by_day, default %}
    {% set day_column = model.config.meta.day_column %}
    {% set must_create = bq_ledger.must_create() %}
    {% set changes = bq_ledger.outstanding_changes(this.identifier, sql, with_unchanged=must_create) %}
    {% set days = changes | map("first") | select | sort %}
    {% set is_whole = days | length < changes | length %}
    {% set select %}
        select {{ model.columns | join(", ") if config.get("contract").enforced else "*" }}
        from ({{ bq_ledger.with_literal_bounds(sql, days) }}) as model_rows
        where {{ bq_ledger.within_days(day_column, days) }}
    {% endset %}

    {% set statements %}
        {% if is_whole %}
            {{ bq_ledger.create_model_table(select, day_column) }}
        {% elif days %}
            {{ bq_ledger.replace_rows(this, bq_ledger.within_days("old_rows." ~ day_column, days), select) }}
        {% endif %}
        {# Versions come last: a run that dies before them does the same days again. #}
        {{ bq_ledger.record_changes(this.identifier, changes | rejectattr("1", "eq", "0") | list) }}
    {% endset %}
    {{ return(bq_ledger.apply(statements, select, is_whole, this.identifier, "%s days" % (days | length))) }}
{% endmaterialization %}

{#
  A small table, rebuilt whole when an input changes. Its version follows its content, so a rebuild
  that changes nothing stops here. With `meta.effective_from` each row counts from that day on.
#}
{% materialization ledger_lookup, default %}
    {% set meta = model.config.meta %}
    {% set built_from = this.identifier ~ ":inputs" %}
    {% set changes = bq_ledger.outstanding_changes(built_from, sql) %}
    {% set is_stale = changes or bq_ledger.must_create() %}
    {% set versions = bq_ledger.stored_relation("versions") %}

    {% set statements %}
        {% if is_stale %}
            {{ bq_ledger.create_model_table(sql, none) }}
            insert into {{ versions }} (table_name, data_date, change)
            select '{{ this.identifier }}', data_date, bit_xor(change)
            from (
                select
                    {{ meta.get("effective_from", "cast(null as date)") }} as data_date,
                    {{ bq_ledger.fingerprint(bq_ledger.row_text("lookup_row")) }} as change
                from (
                    select {{ bq_ledger.all_except(meta.unversioned) if "unversioned" in meta else "*" }} from {{ this }}
                ) as lookup_row
                union all
                select data_date, change from {{ versions }} where table_name = '{{ this.identifier }}'
            ) as new_and_old
            group by data_date
            having bit_xor(change) != 0;
            {{ bq_ledger.record_changes(built_from, changes) }}
        {% endif %}
    {% endset %}
    {{ return(bq_ledger.apply(statements, sql, is_stale, built_from, "whole")) }}
{% endmaterialization %}

{% macro must_create() %}
    {% set existing = load_cached_relation(this) %}
    {{ return(existing is none or not existing.is_table or should_full_refresh()) }}
{% endmacro %}

{% macro create_model_table(select, day_column) %}
    create or replace table {{ this }} {{ bq_ledger.table_layout(day_column, model.config.meta.get("cluster_by")) }}
    {{ bq_ledger.keeping_old_days(day_column) }}
    as {{ select }};
    {{ bq_ledger.never_expire(this, day_column) }}
{% endmacro %}

{# Run a materialization's statements between the host's hooks, and tell dbt what was built. #}
{% macro apply(statements, select, is_created, versioned_as, extent) %}
    {% set existing = load_cached_relation(this) %}
    {% set relation = this.incorporate(type="table") %}
    {% if bq_ledger.is_rehearsal() %}
        {# A table that exists is left alone. An empty new one is marked stale for the next real run. #}
        {% set is_created = existing is none %}
        {% set statements = (
            bq_ledger.create_model_table(select, model.config.meta.get("day_column"))
            ~ bq_ledger.touch_days(versioned_as, [none])
        ) if is_created else "" %}
    {% endif %}
    {% if not statements | trim %}
        {% call noop_statement("main", "up to date") %} {{ select }} {% endcall %} {{ return({"relations": []}) }}
    {% endif %}

    {% if is_created and config.get("contract").enforced %} {% do get_assert_columns_equivalent(select) %} {% endif %}
    {% if is_created and existing and not bq_ledger.can_replace(existing) %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% do run_hooks(pre_hooks) %}
    {% call statement("main") %} {{ statements }} {% endcall %}
    {% do run_hooks(post_hooks) %}
    {% if is_created %}
        {% do apply_grants(relation, config.get("grants"), should_revoke=false) %}
        {% do persist_docs(relation, model) %}
    {% endif %}
    {% do adapter.commit() %}
    {% do log("%s: rebuilt %s" % (this.identifier, extent)) %}
    {{ return({"relations": [relation]}) }}
{% endmacro %}
