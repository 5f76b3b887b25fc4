{% macro storage_charges() %}
    {{ return(["active_logical", "long_term_logical", "active_physical", "long_term_physical"]) }}
{% endmacro %}

{# The edition whose rates apply: Enterprise stands in for one that is missing or has none. #}
{% macro priced_edition(edition) %}
    {{ return("case when %s in ('STANDARD', 'ENTERPRISE_PLUS') then %s else 'ENTERPRISE' end" % (edition, edition)) }}
{% endmacro %}

{# Google adds rows for a day or two, and storage usage is three days late. #}
{% macro is_provisional(day) %} {{ return("%s >= %s" % (day, bq_ledger.today(days_ago=5))) }} {% endmacro %}

{# The export does not tell used slots from idle ones. #}
{% macro charge_of(line) %}
    {{ return("case when %s in ('capacity_used', 'capacity_idle') then 'capacity' else %s end" % (line, line)) }}
{% endmacro %}

{# How many of a currency's smallest unit make one, by ISO 4217. #}
{% macro minor_units(currency) %}
    case
        when {{ currency }} in ('CLP', 'ISK', 'JPY', 'KRW', 'PYG', 'UGX', 'VND', 'XAF', 'XOF')
        then 1
        when {{ currency }} in ('BHD', 'IQD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND')
        then 1000
        else 100
    end
{% endmacro %}

{#
  Whole numbers that sum to `total` within each group: every amount is rounded down, and the units
  left over go to the largest remainders. The inner rounding keeps float noise from breaking a tie.
#}
{% macro apportioned(amount, total, group, tiebreak) %}
    {% set whole = "floor(round(%s, 5))" % amount %}
    {{ whole }} + case
        when
            row_number() over (
                partition by {{ group }} order by round({{ amount }} - {{ whole }}, 5) desc, {{ tiebreak }}
            )
            <= {{ total }} - sum({{ whole }}) over (partition by {{ group }})
        then 1
        else 0
    end
{% endmacro %}
