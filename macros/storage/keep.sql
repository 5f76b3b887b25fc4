{#
  A step does its work in a post-hook and owns no table. A host's `+materialized` can replace
  this materialization, but then dbt only adds an empty table and still runs the hook.
#}
{% materialization ledger_step, default %}
    {% call noop_statement("main", "OK") %} {{ sql }} {% endcall %}
    {% for hook in post_hooks %}
        {% set statements = render(hook.sql) | trim %}
        {% if statements %}
            {% call statement("step") %} {{ statements }} {% endcall %} {% do adapter.commit() %}
        {% endif %}
    {% endfor %}
    {{ return({"relations": []}) }}
{% endmaterialization %}

{# A condition that keep() narrows to the rows of the loads that it has yet to take. #}
{% macro in_new_loads(table_name) %} {{ return("/*<loads " ~ table_name ~ ">*/ false") }} {% endmacro %}

{# A step's post-hook: add the step's rows to a stored table, once for each load. #}
{% macro keep(table_name) %}
    {% if not execute or bq_ledger.is_rehearsal() %} {{ return("") }} {% endif %}
    {% set step = namespace(sql=model.compiled_code) %}
    {% set inputs = modules.re.findall("/\\*<loads (\\w+)>\\*/", step.sql) | unique | list %}
    {% set new_loads = bq_ledger.loads_not_taken(inputs, table_name) %}
    {% if not new_loads %} {{ return("") }} {% endif %}

    {% set load_ids = new_loads | map(attribute="load_id") | unique | list %}
    {% for input in inputs %}
        {% set filled = new_loads | selectattr("table_name", "eq", input) | selectattr("first_date") | list %}
        {% set step.sql = step.sql.replace(bq_ledger.in_new_loads(input), bq_ledger.in_loads(filled)) %}
    {% endfor %}

    {% set added = run_query(
        "select load_id, cast(data_date as string) as data_date, count(*) as row_count from (\n"
        ~ step.sql ~ "\n) as new_rows group by 1, 2"
    ) %}
    {% set statements %}
        {% if added %}
            {% set columns = bq_ledger.stored_columns(table_name) | join(", ") %}
            insert into {{ bq_ledger.stored_relation(table_name) }} ({{ columns }})
            select {{ columns }} from ({{ step.sql }}) as new_rows;
            {{ bq_ledger.touch_days(table_name, added | map(attribute="data_date") | unique) }}
        {% endif %}
        {{ bq_ledger.record_loads(table_name, load_ids, added) }}
    {% endset %}
    {{ return(bq_ledger.all_or_nothing(statements)) }}
{% endmacro %}

{% macro in_loads(loads) %}
    {{ return("(load_id in (%s) and data_date between date '%s' and date '%s')" % (
        bq_ledger.literals(loads | map(attribute="load_id")),
        loads | map(attribute="first_date") | min | default("1970-01-01"),
        loads | map(attribute="last_date") | max | default("1970-01-01"),
    )) }}
{% endmacro %}

{# By id, not by time: a load that commits during a build is simply still missing next time. #}
{% macro loads_not_taken(inputs, table_name) %}
    {% set query %}
        select
            load_id,
            table_name,
            read_to is not null as is_live,
            cast(first_date as string) as first_date,
            cast(last_date as string) as last_date
        from {{ bq_ledger.stored_relation("loads") }}
        where table_name in ({{ bq_ledger.literals(inputs + [table_name]) }}) and error is null
        qualify
            max(table_name = '{{ table_name }}') over (partition by load_id) = false
            {% for input in inputs %} and max(table_name = '{{ input }}') over (partition by load_id) {% endfor %}
    {% endset %}
    {{ return(run_query(query).rows | list) }}
{% endmacro %}

{% macro record_loads(table_name, load_ids, added) %}
    {% set days_by_load = dict(added | groupby("load_id")) %}
    {% set loaded_at = bq_ledger.wall_clock() %}
    insert into {{ bq_ledger.stored_relation("loads") }}
        (load_id, loaded_at, table_name, row_count, first_date, last_date)
    values
    {% for load_id in load_ids %}
        {% set days = days_by_load.get(load_id, []) %}
        {% set dates = days | map(attribute="data_date") | list %}
        (
        {{ bq_ledger.literal(load_id) }}, {{ loaded_at }}, '{{ table_name }}', {{ days | sum(attribute="row_count") }},
        {{ "date '%s', date '%s'" % (dates | min, dates | max) if dates else "null, null" }}
        ){{ "," if not loop.last }}
    {% endfor %}
    ;
{% endmacro %}
