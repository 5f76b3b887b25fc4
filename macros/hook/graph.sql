{# dbt's `graph` as rows of stored tables. Each column means what runner/sources/dbt makes it mean. #}
{% macro graph_tables() %}
    {% set by_id = {} %}
    {% for section in ["nodes", "sources", "exposures", "metrics", "semantic_models", "saved_queries", "functions"] %}
        {% do by_id.update(graph.get(section) or {}) %}
    {% endfor %}
    {# A partial parse changes the order, which must not change the fingerprint. #}
    {% set nodes = by_id | dictsort(true) | map("last") | list %}
    {% set tested = {} %}
    {% for node in nodes if node["resource_type"] == "test" %}
        {% do tested.update({node["unique_id"]: node["attached_node"] or bq_ledger.tested_parent(node)}) %}
    {% endfor %}
    {{ return({"raw_nodes": bq_ledger.node_table(nodes, tested), "raw_columns": bq_ledger.column_table(nodes, tested)}) }}
{% endmacro %}

{% macro node_table(nodes, tested) %}
    {% set groups = {} %}
    {% for group in (graph.get("groups") or {}).values() %}
        {% do groups.update({group.name: group.owner}) %}
    {% endfor %}
    {% set rows = [] %}
    {% for node in nodes %}
        {%- set kind, config = node["resource_type"], node["config"] or {} %}
        {%- set meta = dict((node["source_meta"] or {}).items() | list + (node["meta"] or {}).items() | list + (config["meta"] or {}).items() | list) %}
        {%- set group = node["group"] or config["group"] or none %}
        {%- set has_table = (config["store_failures"] or config["store_failures_as"] in ["table", "view"]) if kind == "test"
            else kind in ["model", "seed", "snapshot", "source"] and config["materialized"] != "ephemeral" %}
        {%- set parts = [node["database"], node["schema"], node["identifier"] or node["alias"] or node["name"]] | select | list %}
        {%- set partition = config["partition_by"] %}
        {%- set values = [
            node["unique_id"],
            node["name"],
            kind,
            config["materialized"],
            parts | map("trim", "`") | join(".") if has_table and parts | length == 3 else none,
            node["description"],
            meta["team"] or group,
            meta["owner"] or node["owner"] or groups[group],
            meta["support_channel"],
            meta["refresh"],
            (node["tags"] or config["tags"]) | unique(true) | join(","),
            (node["depends_on"] or {})["nodes"] | unique(true) | join(","),
            tested[node["unique_id"]],
            partition["field"] if partition is mapping else partition,
            config["cluster_by"],
            config["unique_key"],
            node["original_file_path"],
        ] %}
        {%- set row = [] %}
        {%- for value in values %}
            {%- do row.append(value or none if value is string or value is none or value is undefined else bq_ledger.as_text(value)) %}
        {%- endfor %}
        {%- do rows.append(row) %}
    {%- endfor %}
    {{ return({"rows": rows, "columns": [
        "node_id", "node_name", "kind", "materialization", "table_name", "description", "declared_team", "owner",
        "support_channel", "refresh", "tags", "depends_on", "tested_node_id", "partition_by", "cluster_by",
        "unique_key", "file_path",
    ]}) }}
{% endmacro %}

{% macro column_table(nodes, tested) %}
    {% set rows = [] %}
    {% for node in nodes %}
        {%- set node_id, test = node["unique_id"], node["test_metadata"] %}
        {%- for column in (node["columns"] or {}).values() %}
            {%- do rows.append([node_id, column["name"], column["data_type"] or none, column["description"] or none, none]) %}
            {%- for constraint in column["constraints"] or [] %}
                {%- do rows.append([node_id, column["name"], none, none, constraint["type"] ~ "_constraint"]) %}
            {%- endfor %}
        {%- endfor %}
        {%- for constraint in node["constraints"] or [] if constraint["columns"] %}
            {%- do rows.append([node_id, constraint["columns"] | join(","), none, none, constraint["type"] ~ "_constraint"]) %}
        {%- endfor %}
        {%- if test and tested[node_id] %}
            {%- set given = test["kwargs"] %}
            {%- set columns = node["column_name"] or given["column_name"] or given["combination_of_columns"] or given["column_list"] or given["columns"] %}
            {%- if columns %}
                {%- do rows.append([tested[node_id], columns if columns is string else bq_ledger.as_text(columns), none, none, test["name"]]) %}
            {%- endif %}
        {%- endif %}
    {%- endfor %}
    {{ return({"rows": rows, "columns": ["node_id", "column_name", "data_type", "description", "check_name"]}) }}
{% endmacro %}

{# Free-form metadata as text. A mapping stands for a person or a team. #}
{% macro as_text(value) %}
    {% if value is mapping %}
        {{ return(bq_ledger.as_text(value.get("name") or value.get("email") or value.values() | list)) }}
    {% elif value is iterable and value is not string %}
        {% set texts = [] %}
        {% for item in value %} {% do texts.append(bq_ledger.as_text(item)) %}
        {% endfor %}
        {{ return(texts | select | unique(true) | join(",") or none) }}
    {% endif %}
    {{ return(none if value is none else value | string or none) }}
{% endmacro %}

{# For a source's test, only the YAML entry that holds it tells which end of a relationship it guards. #}
{% macro tested_parent(test) %}
    {% set parents = test.depends_on.nodes %}
    {% set section, _, name = (test.get("file_key_name") or "").partition(".") %}
    {% set call = ((test.get("test_metadata") or {}).get("kwargs") or {}).get("model") or "" %}
    {% set called, declared = [], [] %}
    {% for parent in parents %}
        {% do called.append(parent) if "'%s')" % parent.split(".")[-1] in call %}
        {% do declared.append(parent) if parent.startswith(section[:-1]) and name in parent.split(".")[2:3] %}
    {% endfor %}
    {{ return((called | select("in", declared) | list or called or declared or parents or [none])[0]) }}
{% endmacro %}
