{# The runner hands most settings over at run time, so that changing one does not cost a new parse. #}
{% macro setting(key) %}
    {% set from_runner = fromjson(env_var("BQ_LEDGER_SETTINGS", "{}")) if execute else {} %}
    {{ return(from_runner.get("ledger_" ~ key, var("ledger_" ~ key))) }}
{% endmacro %}

{# `prices` or `teams`: as given to this run, or else as the ledger stores it. #}
{% macro stored_setting(key) %}
    {% if bq_ledger.setting(key) is not none %} {{ return(bq_ledger.given_setting(key)) }} {% endif %}
    {% do ref("bq_ledger", "ledger_stg_setup") %}
    {{ return(bq_ledger.read_stored_settings().get(key, [])) }}
{% endmacro %}

{# In the form that the runner stores: dates as text, and no null keys. #}
{% macro given_setting(key) %}
    {% set entries = [] %}
    {% for given in bq_ledger.setting(key) if given is mapping %}
        {% set entry = {} %}
        {% for name, value in given.items() if value is not none %}
            {% do entry.update({name: value | string if name in ["from", "name"] else value}) %}
        {% endfor %}
        {% do entries.append(entry) %}
    {% endfor %}
    {{ return(entries) }}
{% endmacro %}

{% macro read_stored_settings() %}
    {% set stored = {} %}
    {% set settings = bq_ledger.stored_relation("settings") %}
    {% if execute and "settings" in bq_ledger.existing_stored_tables() %}
        {% for row in run_query("select setting, value_json from " ~ settings ~ " order by loaded_at") %}
            {% do stored.update({row[0]: fromjson(row[1] | string)}) %}
        {% endfor %}
    {% endif %}
    {{ return(stored) }}
{% endmacro %}

{% macro is_enabled() %} {{ return(bq_ledger.setting("build_target") in [none, target.name]) }} {% endmacro %}

{# `--empty` and `--sample` hide rows, so a run with either must not move anything forward. #}
{% macro is_rehearsal() %}
    {{ return(invocation_args_dict.get("empty") or invocation_args_dict.get("sample")) }}
{% endmacro %}
