{#
  With no `location` in the profile, dbt makes new datasets in the US, from where the jobs of any
  other location cannot be read. It does so before on-run-start, so this moves them while they are empty.
#}
{% macro place_datasets() %}
    {% if not (bq_ledger.is_run() and bq_ledger.is_enabled() and bq_ledger.lacks_location()) %}
        {{ return("") }}
    {% endif %}
    {% set wanted = bq_ledger.ledger_location() %}
    {% for schema in [bq_ledger.dataset(), bq_ledger.dataset() ~ "_internal"] if wanted != "US" %}
        {% set dataset = api.Relation.create(database=target.database, schema=schema) %}
        {% if bq_ledger.location_of(schema) == "US" and not bq_ledger.tables_in(schema) %}
            {# Two jobs, as each runs in one location. Without `cascade` a dataset that has gained a table stays. #}
            {% set problem = bq_ledger.attempt("drop schema %s;" % dataset.without_identifier())[0]["problem"]
                or bq_ledger.attempt(bq_ledger.create_dataset(dataset, wanted))[0]["problem"] %}
            {% if problem %}
                {% do bq_ledger.warn("could not move %s to %s: add `location: %s` to the profile, and delete that "
                    "empty dataset. BigQuery said: %s" % (schema, wanted, wanted, problem)) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return("") }}
{% endmacro %}

{% macro lacks_location() %}
    {{ return(bq_ledger.dialect(bigquery=not target.get("location"), duckdb=false)) }}
{% endmacro %}

{# Where the ledger's history is, or else where the target's own dataset is. #}
{% macro ledger_location() %}
    {{ return(
        target.location
        or bq_ledger.location_of(bq_ledger.stored_relation("loads").schema)
        or bq_ledger.location_of(target.schema)
        or "US"
    ) }}
{% endmacro %}

{# Asking about a dataset that is missing or hidden would raise, and the listing has neither. #}
{% macro location_of(schema) %}
    {% set dataset = api.Relation.create(database=target.database, schema=schema) %}
    {{ return(adapter.get_dataset_location(dataset) if schema in adapter.list_schemas(target.database) else none) }}
{% endmacro %}

{% macro create_dataset(relation, location=none) %}
    create schema if not exists {{ relation.without_identifier() }}
    {%- if bq_ledger.lacks_location() %} options (location = '{{ location or bq_ledger.ledger_location() }}'){% endif %}
    ;
{% endmacro %}
