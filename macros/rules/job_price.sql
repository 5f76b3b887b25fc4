{# The price rule of ledger_jobs and of the hook: expressions on a job's columns and on those before them. #}
{% macro pricing_model() -%}
    case
        when state != 'DONE'
        then 'unfinished'
        when has_children
        then 'script'
        when reservation_id != 'default-pipeline'
        then 'capacity'
        when
            job_type in ('LOAD', 'EXTRACT', 'COPY')
            or (job_type is null and coalesce(total_bytes_billed, 0) = 0)
            or cache_hit
            or error_reason != 'stopped'
        then 'free'
        when total_bytes_billed is null
        then 'unknown'
        else 'on_demand'
    end
{%- endmacro %}

{# Only a script repeats its children's usage. An export without the column may hold one anywhere. #}
{% macro may_be_script(statement_type="statement_type") %}
    {{ return("coalesce(%s, 'SCRIPT') = 'SCRIPT'" % statement_type) }}
{% endmacro %}

{% macro listed_edition() -%}
    case when edition in ('STANDARD', 'ENTERPRISE', 'ENTERPRISE_PLUS') then edition end
{%- endmacro %}

{# Which rate applies. #}
{% macro charge() -%}
    case pricing_model when 'capacity' then coalesce(listed_edition, 'ENTERPRISE') when 'on_demand' then 'on_demand' end
{%- endmacro %}

{# Slot-hours or TiB. #}
{% macro billed_units() -%}
    case
        pricing_model
        when 'capacity'
        then coalesce(total_slot_ms, 0) / 3600000e0
        when 'on_demand'
        then total_bytes_billed / 1099511627776e0 * case statement_type when 'CREATE_MODEL' then 50 else 1 end
    end
{%- endmacro %}
