{# A step's post-hook: land the host's nodes, as `ingest` would from manifest.json, if they have changed. #}
{% macro snapshot_graph() %}
    {% if not execute or bq_ledger.is_rehearsal() or project_name == "bq_ledger" %} {{ return("") }} {% endif %}
    {% set tables = bq_ledger.graph_tables() %}
    {% set graph_name = "dbt graph of %s, target %s: " % (project_name, target.name) %}
    {% set origin = graph_name ~ local_md5(tojson(tables)) %}
    {% set loads = bq_ledger.stored_relation("loads") %}
    {% set last = run_query(
        "select origin from %s where table_name = 'raw_nodes' and starts_with(origin, %s) order by loaded_at desc limit 1"
        % (loads, bq_ledger.literal(graph_name))
    ) %}
    {% if last and last[0][0] == origin %} {{ return("") }} {% endif %}

    {% set shared = dict(
        bq_ledger.invocation_columns("graph-" ~ invocation_id, run_started_at),
        described_at=bq_ledger.timestamp_literal(run_started_at),
        project_name=bq_ledger.literal(project_name),
    ) %}
    {% for name, table in tables.items() %}
        {% set filled = dict(shared.items() | selectattr(0, "in", bq_ledger.stored_columns(name))) %}
        {% for select in bq_ledger.select_rows(name, table.columns, table.rows) %}
            {% do run_query(bq_ledger.insert_rows(name, filled, table.columns, select)) %}
        {% endfor %}
    {% endfor %}

    {# The fingerprint comes last, so a build that dies halfway lands the whole graph again. #}
    {% for name in tables %} {{ bq_ledger.touch_days(name, [none]) }} {% endfor %}
    insert into {{ loads }} (load_id, loaded_at, table_name, origin, row_count, first_date, last_date)
    values
    {% for name, table in tables.items() %}
        (
        {{ shared.load_id }}, {{ shared.loaded_at }}, '{{ name }}', {{ bq_ledger.literal(origin) }},
        {{ table.rows | length }}, {{ shared.data_date }}, {{ shared.data_date }}
        ){{ "," if not loop.last }}
    {% endfor %}
    ;
{% endmacro %}
