{# The comments that a query begins with. #}
{% macro first_comments(query) %}
    {{ return(bq_ledger.first_match(query, "(?s)^(?:\\s*(?:/\\*.*?\\*/|--[^\\n]*))+")) }}
{% endmacro %}

{# The comment that a query ends with, if it holds JSON. #}
{% macro last_comment(query) %}
    {{ return(bq_ledger.first_match(
        query, "(?:/\\*\\s*[{\"](?:[^*]|\\*+[^*/])*\\*+/|-- Hex query metadata:[^\\n]*\\})[\\s;]*$"
    )) }}
{% endmacro %}

{# dbt's JSON among the first comments, or else any tool's in the last. #}
{% macro comment_json(first_comments, last_comment) -%}
    case
        when strpos({{ first_comments }}, '"dbt"') > 0
        then {{ bq_ledger.first_match(first_comments, "\\{(?:[^*]|\\*+[^*/])*\"dbt\"(?:[^*]|\\*+[^*/])*\\}") }}
        else {{ bq_ledger.first_match(last_comment, "(?s)\\{.*\\}") }}
    end
{%- endmacro %}
