{# The rates that an entry of the `prices` setting can give. #}
{% macro charges_by_price_key() %}
    {{ return({
        "usd_per_tib": "on_demand",
        "usd_per_slot_hour": "<edition>",
        "usd_per_1_year_slot_hour": "<edition>_1_YEAR",
        "usd_per_3_year_slot_hour": "<edition>_3_YEARS",
        "usd_per_active_logical_gib": "active_logical",
        "usd_per_long_term_logical_gib": "long_term_logical",
        "usd_per_active_physical_gib": "active_physical",
        "usd_per_long_term_physical_gib": "long_term_physical",
    }) }}
{% endmacro %}

{# The `prices` setting as one entry per charge. Naming a location outranks naming an edition. #}
{% macro price_overrides() %}
    {% set overrides = [] %}
    {% for price in bq_ledger.stored_setting("prices") %}
        {% set editions = [price.edition | upper] if "edition" in price else ["STANDARD", "ENTERPRISE", "ENTERPRISE_PLUS"] %}
        {% for key, charge in bq_ledger.charges_by_price_key().items() if key in price %}
            {% for edition in (editions if "<edition>" in charge else [""]) %}
                {% do overrides.append({
                    "charge": charge.replace("<edition>", edition),
                    "location": price.location | lower if "location" in price else none,
                    "valid_from": price.get("from", "1970-01-01")[:10],
                    "rate_usd": price[key] | float,
                    "precedence": 1 + 2 * ("location" in price) + ("edition" in price),
                }) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(overrides) }}
{% endmacro %}

{# Joins the rate in force under the given name. A location that has no rates takes those of `*`. #}
{% macro join_rate(name, charge, location, day, rates=none) %}
    {% set rates = rates or ref("bq_ledger", "ledger_int_rates") %}
    left join
        (select distinct location as priced_location from {{ rates }}) as {{ name }}_locations
        on {{ location }} = {{ name }}_locations.priced_location
    left join
        {{ rates }} as {{ name }}
        on coalesce({{ name }}_locations.priced_location, '*') = {{ name }}.location
        and {{ charge }} = {{ name }}.charge
        and {{ day }} >= {{ name }}.valid_from
        and {{ day }} < {{ name }}.valid_to
        and {{ bq_ledger.up_to_changed_days("ledger_int_rates") }}
{% endmacro %}
