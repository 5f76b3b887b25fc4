{# The runner checks ledger.yml itself. This is for vars given to dbt, which no Python sees. #}
{% macro check_settings() %}
    {% set entry_types = {
        "prices": {"location": "text", "edition": "edition", "from": "date"},
        "teams": {
            "name": "text", "nodes": "list", "labels": "mapping", "users": "list",
            "datasets": "list", "projects": "list", "monthly_budget_usd": "amount",
        },
        "jobs": {"project": "id", "location": "id"},
        "reservations": {"project": "id", "location": "id"},
    } %}
    {% for key in bq_ledger.charges_by_price_key() %} {% do entry_types.prices.update({key: "amount"}) %} {% endfor %}
    {% set required = {"teams": ["name"], "jobs": ["project", "location"], "reservations": ["project", "location"]} %}

    {% do bq_ledger.check_type("ledger_as_of", bq_ledger.setting("as_of"), "date") %}
    {% for key in ["billing_export", "task_log"] %}
        {% do bq_ledger.check_type("ledger_" ~ key, bq_ledger.setting(key), "table") %}
        {% do bq_ledger.check_type("ledger_" ~ key ~ "_location", bq_ledger.setting(key ~ "_location"), "id") %}
    {% endfor %}
    {% for key in ["production_environments", "gold_tags", "gold_datasets", "gold_names"] %}
        {% do bq_ledger.check_type("ledger_" ~ key, bq_ledger.setting(key), "list") %}
    {% endfor %}
    {% do bq_ledger.check_finding_settings() %}
    {% for key, types in entry_types.items() %}
        {% do bq_ledger.check_type("ledger_" ~ key, bq_ledger.setting(key), "list") %}
        {% for entry in bq_ledger.setting(key) or [] %}
            {% set path = "ledger_%s.%s" % (key, loop.index0) %}
            {% do bq_ledger.check_type(path, entry or "", "mapping") %}
            {% for name, value in entry.items() %}
                {% if name not in types %}
                    {% do bq_ledger.refuse("%s: unknown key `%s` (known: %s)" % (path, name, types | join(", "))) %}
                {% endif %}
                {% do bq_ledger.check_type(path ~ "." ~ name, value, types[name]) %}
            {% endfor %}
            {% for name in required.get(key, []) if not entry.get(name) %}
                {% do bq_ledger.refuse("%s: `%s` is required" % (path, name)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{% macro check_type(path, value, type) %}
    {% set is_scalar = value is string or value is not iterable %}
    {% set fits, expected = {
        "text": (is_scalar, "text"),
        "id": (modules.re.fullmatch("[A-Za-z0-9.:_-]+", value | string), "a project or location id"),
        "table": (modules.re.fullmatch("[a-z0-9.:-]+\\.\\w+\\.[\\w-]+", value | string), "project.dataset.table"),
        "edition": (
            value | string | upper in ["STANDARD", "ENTERPRISE", "ENTERPRISE_PLUS"],
            "STANDARD, ENTERPRISE or ENTERPRISE_PLUS",
        ),
        "date": (modules.re.match("\\d{4}-\\d\\d-\\d\\d", value | string), "a date such as 2026-01-31"),
        "amount": (value is number and value is not boolean and value >= 0, "a number, 0 or more"),
        "days": (value is integer and 7 <= value <= 366, "a whole number from 7 to 366"),
        "share": (value is number and value is not boolean and 0 < value <= 1, "a number above 0, at most 1"),
        "factor": (value is number and value > 1, "a number above 1"),
        "list": (not is_scalar and value is not mapping, "a list"),
        "mapping": (value is mapping, "keys with values"),
    }[type] %}
    {% if value is not none and not fits %} {% do bq_ledger.refuse("%s: expected %s" % (path, expected)) %} {% endif %}
{% endmacro %}

{% macro refuse(message) %} {% do exceptions.raise_compiler_error("bq_ledger: " ~ message) %} {% endmacro %}
