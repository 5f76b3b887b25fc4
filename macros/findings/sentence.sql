{#
  Text with figures in it, as an SQL expression. `{column}` stands for a value as it is, and
  `{expression:form}` for a number as `usd`, `count`, `times`, `decimal`, `percent`, `bytes` or `seconds`.
#}
{% macro sentence(text) %}
    {% set parts = [] %}
    {% for piece in modules.re.split("[{}]", text.split() | join(" ")) %}
        {% set value, _, form = piece.partition(":") %}
        {% do parts.append(bq_ledger.literal(piece) if loop.index is odd else bq_ledger.figure("(%s)" % value, form)) %}
    {% endfor %}
    {{ return(parts | join(" || ")) }}
{% endmacro %}

{% macro figure(value, form) %}
    {% if form == "usd" %} {{ return(bq_ledger.dollars_text(value)) }}
    {% elif form == "count" %} {{ return(bq_ledger.number_text(value, 0)) }}
    {% elif form == "times" %}
        {{ return("case %s when 1 then 'once' else %s || ' times' end" % (value, bq_ledger.number_text(value, 0))) }}
    {% elif form == "decimal" %} {{ return(bq_ledger.number_text(value, 1)) }}
    {% elif form == "percent" %} {{ return(bq_ledger.number_text("100 * " ~ value, 0) ~ " || '%'") }}
    {% elif form == "bytes" %} {{ return(bq_ledger.in_units(value, {"TiB": 2 ** 40, "GiB": 2 ** 30, "MiB": 2 ** 20})) }}
    {% elif form == "seconds" %} {{ return(bq_ledger.in_units(value, {"hours": 3600, "minutes": 60, "seconds": 1})) }}
    {% endif %}
    {{ return("cast(%s as string)" % value) }}
{% endmacro %}

{# In the largest unit that the value fills, or else the last. #}
{% macro in_units(value, sizes) %}
    {% set branches = [] %}
    {% for unit, size in sizes.items() %}
        {% set test = "else" if loop.last else "when %s >= %s then" % (value, size) %}
        {% do branches.append("%s %s || ' %s'" % (test, bq_ledger.number_text("%s / %s" % (value, size), 1), unit)) %}
    {% endfor %}
    {{ return("case %s end" % (branches | join(" "))) }}
{% endmacro %}
