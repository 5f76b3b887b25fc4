{#
  A stored table's rows within a condition, keeping the latest load's copy of each key. `tiebreak`
  orders the copies of one load. DuckDB would sort every row to rank them, so there a hash first finds
  the few keys that repeat.
#}
{% macro latest_copies(table_name, condition, key, tiebreak) %}
    {% set table = bq_ledger.stored(table_name) %}
    {% set rank = "row_number() over (partition by %s order by loaded_at desc, %s)" % (key, tiebreak) %}
    {% set ranking_all %} select * from {{ table }} where {{ condition }} qualify {{ rank }} = 1 {% endset %}
    {% set ranking_repeats %}
        select * from {{ table }}
        where {{ condition }} and rowid not in (
            select rowid from {{ table }}
            where {{ condition }} and hash({{ key }}) in (
                select hash({{ key }}) from {{ table }} where {{ condition }} group by 1 having count(*) > 1
            )
            qualify {{ rank }} > 1
        )
    {% endset %}
    {# A rehearsal reads a subquery, which has no rowid. #}
    {{ return(bq_ledger.dialect(bigquery=ranking_all, duckdb=ranking_all if bq_ledger.is_rehearsal() else ranking_repeats)) }}
{% endmacro %}
