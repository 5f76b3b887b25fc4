{# The team, or null for one of the small teams that the page does not list. #}
{% macro listed_team() -%}
    case when team in (select * from unnest(@teams)) then team end
{%- endmacro %}

{# A sum for each period that the page offers, as name_7, name_30 and so on. #}
{% macro by_period(value, name) -%}
    {% for days in periods -%}
        sum(case when billing_date >= @from_{{ days }} then {{ value }} else 0 end) as {{ name }}_{{ days }},
    {% endfor %}
{%- endmacro %}

{# Work is named by its node, or else by the account that ran it. #}
{% macro subject() -%} coalesce(node_id, user_email, 'unattributed') {%- endmacro %}

{% macro latest_runs() -%}
    select * from {{ gold("runs") }}
    where run_date >= @first_day
    order by run_date desc, start_time desc nulls last, run_id
    limit {{ limits.runs }}
{%- endmacro %}

{# The dictionary's tables that the page lists: gold ones, then the most read. #}
{% macro listed_tables() -%}
    select
        *,
        count(*) over () as total_count,
        row_number() over (order by is_gold desc nulls last, read_count desc nulls last, table_name) as place
    from {{ gold("dictionary") }}
    where column_name is null
    order by place
    limit {{ limits.tables }}
{%- endmacro %}
