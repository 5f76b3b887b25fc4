{# A var replaces a whole mapping, so the defaults have their own and a partial override keeps them. #}
{% macro finding_setting(key) %}
    {% set given = bq_ledger.setting("findings") or {} %}
    {% if given is mapping and given.get(key) is none %}
        {{ return(bq_ledger.setting("findings_defaults")[key]) }}
    {% endif %}
    {# A key's last word tells its type. The runner checks ledger.yml by the same rule. #}
    {% set types = {"days": "days", "share": "share", "factor": "factor", "environments": "list", "ignore": "list"} %}
    {% do bq_ledger.check_type("ledger_findings", given, "mapping") %}
    {% do bq_ledger.check_type("ledger_findings." ~ key, given[key], types.get(key.split("_")[-1], "amount")) %}
    {{ return(given[key]) }}
{% endmacro %}

{# Each has a model in models/findings/rules. #}
{% macro finding_kinds() %}
    {{ return([
        "full_rebuild", "pruning_lost", "rebuilt_more_than_read", "never_read", "costly_view", "costly_tests",
        "costly_ci", "repeated_query", "failures", "getting_dearer", "getting_slower", "long_running_query",
        "compute_heavy_query", "unusual_day", "cheaper_on_demand", "cheaper_in_reservation", "idle_reservation",
        "storage_billing_model",
    ]) }}
{% endmacro %}

{% macro check_finding_settings() %}
    {% set defaults = bq_ledger.setting("findings_defaults") %}
    {% for key in bq_ledger.setting("findings") or {} if key not in defaults %}
        {% do bq_ledger.refuse("ledger_findings: unknown key `%s` (known: %s)" % (key, defaults | join(", "))) %}
    {% endfor %}
    {% for key in ["min_days", "unused_days"] if bq_ledger.finding_setting(key) > bq_ledger.finding_setting("window_days") %}
        {% do bq_ledger.refuse("ledger_findings: %s cannot be more than window_days" % key) %}
    {% endfor %}
    {% for entry in bq_ledger.finding_setting("ignore") %}
        {% set path = "ledger_findings.ignore.%s" % loop.index0 %}
        {% do bq_ledger.check_type(path, entry or "", "mapping") %}
        {% for key, value in entry.items() %}
            {% if key not in ["kind", "subject", "team"] %}
                {% do bq_ledger.refuse("%s: unknown key `%s` (known: kind, subject, team)" % (path, key)) %}
            {% endif %}
            {% do bq_ledger.check_type(path ~ "." ~ key, value or [], "text") %}
        {% endfor %}
        {% if "kind" in entry and entry.kind not in bq_ledger.finding_kinds() %}
            {% do bq_ledger.refuse("%s.kind: expected one of %s" % (path, bq_ledger.finding_kinds() | join(", "))) %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# Whether a finding fits every key of some entry of `ignore`. #}
{% macro is_ignored_finding() %}
    {% set entries = ["false"] %}
    {% for entry in bq_ledger.finding_setting("ignore") if entry is mapping %}
        {% set conditions = [] %}
        {% for column, pattern in entry.items() %}
            {% do conditions.append(bq_ledger.matches(column, "(?is)^%s$" % bq_ledger.wildcard_regex(pattern, ".*"))) %}
        {% endfor %}
        {% do entries.append(conditions | join(" and ")) %}
    {% endfor %}
    {{ return("(%s)" % (entries | join(" or "))) }}
{% endmacro %}
