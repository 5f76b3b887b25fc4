{# A day's version is the exclusive or of its rows in `versions`, so writers only ever insert. #}
{% macro record_changes(table_name, changes) %}
    {% if changes %}
        insert into {{ bq_ledger.stored_relation("versions") }} (table_name, data_date, change)
        values
        {% for day, change in changes -%}
            ('{{ table_name }}', {{ "date '%s'" % day if day else "null" }}, {{ change }}){{ "," if not loop.last }}
        {% endfor %}
        ;
    {% endif %}
{% endmacro %}

{# Mark days of a stored table as changed. #}
{% macro touch_days(table_name, days) %}
    {% set change = bq_ledger.number_for(invocation_id ~ bq_ledger.wall_clock()) %}
    {% set changes = [] %}
    {% for day in days %} {% do changes.append((day, change)) %} {% endfor %}
    {{ return(bq_ledger.record_changes(table_name, changes)) }}
{% endmacro %}

{# A host's `+materialized` rebuilds or empties tables behind their versions, so those no longer hold. #}
{% macro forget_model_versions() %}
    {% set versions = bq_ledger.stored_relation("versions") %}
    insert into {{ versions }} (table_name, data_date, change)
    select table_name, data_date, bit_xor(change)
    from {{ versions }}
    where starts_with(table_name, 'ledger_')
    group by table_name, data_date
    having bit_xor(change) != 0;
{% endmacro %}

{% macro number_for(text) %} {{ return(local_md5(text)[:15] | int(base=16)) }} {% endmacro %}

{# Whatever shapes a model besides its inputs: its SQL with any settings in it, its contract, its seeds. #}
{% macro recipe(sql) %}
    {% set parts = [sql] + model.columns.values() | map(attribute="data_type") | list + model.columns | list %}
    {% for node_id in model.depends_on.nodes if node_id.startswith("seed.") %}
        {% do parts.append(graph.nodes[node_id].checksum.checksum) %}
    {% endfor %}
    {{ return(bq_ledger.number_for(parts | join)) }}
{% endmacro %}

{#
  Rows of (day, change): how the versions recorded under `name` differ from those that the model's
  inputs and recipe call for. The row with no day stands for what all days share.
#}
{% macro outstanding_changes(name, sql, with_unchanged=false) %}
    {% set inputs = bq_ledger.marked_inputs(sql) %}
    {% set query %}
        with
            versions as (
                select
                    table_name,
                    data_date,
                    bit_xor(change) as version,
                    table_name || coalesce(cast(data_date as string), '') || cast(bit_xor(change) as string) as label
                from {{ bq_ledger.stored_relation("versions") }}
                where table_name in ({{ bq_ledger.literals(inputs | map(attribute="table_name") | list + [name]) }})
                group by table_name, data_date
                having bit_xor(change) != 0
            ),
            shared as (
                select {{ bq_ledger.fingerprint(
                    "'%s:' || cast(coalesce(bit_xor(%s), 0) as string)" % (bq_ledger.recipe(sql), bq_ledger.fingerprint("label"))
                ) }} as version
                from versions
                where false
                {% for input in inputs if input.kind == "whole" %}
                    or table_name = '{{ input.table_name }}'
                    {% if input.column %}
                        and exists (select 1 from versions where table_name = '{{ input.column }}' and data_date is not null)
                    {% endif %}
                {% endfor %}
            ),
            day_inputs as (
                select data_date, label from versions where false
                {% for input in inputs if input.kind == "days" %}
                    union distinct
                    select {{ bq_ledger.add_days("data_date", "shift") }}, label
                    from versions cross join {{ bq_ledger.each_integer(-input.after, input.before, "shift") }}
                    where table_name = '{{ input.table_name }}' and data_date is not null
                {% endfor %}
            ),
            days as (select distinct data_date from day_inputs),
            parts as (
                select data_date, {{ bq_ledger.fingerprint("label") }} as version from day_inputs
                union all
                select days.data_date, {{ bq_ledger.fingerprint("versions.label") }}
                from days cross join versions
                where versions.data_date <= days.data_date and versions.table_name in (
                    {{ bq_ledger.literals(inputs | selectattr("kind", "eq", "since") | map(attribute="table_name")) }}
                )
                union all
                select days.data_date, shared.version from days cross join shared
                union all
                select null, version from shared
                union all
                select data_date, version from versions where table_name = '{{ name }}'
            )
        select cast(data_date as string) as day, cast(bit_xor(version) as string) as change
        from parts
        group by data_date
        {% if not with_unchanged %} having bit_xor(version) != 0 {% endif %}
    {% endset %}
    {{ return(run_query(query).rows | map("list") | list) }}
{% endmacro %}
