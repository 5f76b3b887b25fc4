{% macro dataset() %} {{ return(var("ledger_dataset", none) or target.schema ~ "_ledger") }} {% endmacro %}

{# dbt applies a package's naming macros to that package alone, so the host's names stay its own. #}
{% macro generate_schema_name(custom_schema_name, node) %}
    {{ return(bq_ledger.dataset() ~ ("" if node.fqn[1] == "gold" and node.resource_type == "model" else "_internal")) }}
{% endmacro %}

{% macro generate_database_name(custom_database_name, node) %} {{ return(target.database) }} {% endmacro %}

{% macro generate_alias_name(custom_alias_name, node) %}
    {{ return(custom_alias_name if custom_alias_name and node.resource_type == "test" else node.name) }}
{% endmacro %}

{# A stored table, for a model to read. The setup step runs first and creates it. #}
{% macro stored(name) %}
    {% do ref("bq_ledger", "ledger_stg_setup") %}
    {# source() cannot name a package, and prefers a host's source of the same name. #}
    {% set own = bq_ledger.stored_relation(name) %}
    {{ return(source("bq_ledger", name).replace_path(database=own.database, schema=own.schema, identifier=name)) }}
{% endmacro %}

{# A stored table, for a macro to write. `--empty` does not rewrite this one into a subquery. #}
{% macro stored_relation(name) %}
    {% set schema = bq_ledger.dataset() ~ ("" if name == "ledger_dbt_job_log" else "_raw") %}
    {{ return(api.Relation.create(database=target.database, schema=schema, identifier=name, type="table")) }}
{% endmacro %}

{# One free listing, and never stale: dbt's cache knows nothing of what a hook creates. #}
{% macro tables_in(schema) %}
    {% set dataset = api.Relation.create(database=target.database, schema=schema).without_identifier() %}
    {% set name = bq_ledger.dialect(bigquery="identifier", duckdb="name") %}
    {{ return(dbt.list_relations_without_caching(dataset) | map(attribute=name) | list) }}
{% endmacro %}

{% macro existing_stored_tables() %} {{ return(bq_ledger.tables_in(bq_ledger.dataset() ~ "_raw")) }} {% endmacro %}

{% macro stored_table(name) %} {{ return(graph.sources["source.bq_ledger.bq_ledger." ~ name]) }} {% endmacro %}

{% macro stored_columns(name) %} {{ return(bq_ledger.stored_table(name).columns | list) }} {% endmacro %}
