{# A step's post-hook: keep the stored tables from growing with anything but history. #}
{% macro tidy() %}
    {% if execute and not bq_ledger.is_rehearsal() %}
        {{ bq_ledger.forget_live_text() }} {{ bq_ledger.compact_versions() }}
    {% endif %}
{% endmacro %}

{# Jobs read from the view need their text only until history and the samples have taken them. #}
{% macro forget_live_text() %}
    {% set done = [] %}
    {% for load in bq_ledger.loads_not_taken(["raw_jobs", "query_samples"], "forgotten") %}
        {% if load.table_name == "raw_jobs" and load.is_live and load.first_date %}
            {% do done.append(load) %}
        {% endif %}
    {% endfor %}
    {% if done %}
        {% set load_ids = done | map(attribute="load_id") | list %}
        delete from {{ bq_ledger.stored_relation("raw_jobs") }}
        where {{ bq_ledger.in_loads(done) }}
        ;
        {{ bq_ledger.record_loads("forgotten", load_ids, []) }}
    {% endif %}
{% endmacro %}

{# Every model reads `versions`, so it is folded before it outgrows BigQuery's least charge. #}
{% macro compact_versions() %}
    {% set versions = bq_ledger.stored_relation("versions") %}
    {% set folded = "select table_name, data_date, bit_xor(change) as change from %s group by 1, 2" % versions %}
    {% set spare_rows = run_query("select (select count(*) from %s) - count(*) from (%s) as folded" % (versions, folded)) %}
    {% if spare_rows[0][0] > 50000 %} {{ bq_ledger.rewrite_table(versions, folded) }} {% endif %}
{% endmacro %}
