{# The first team with a pattern of this kind that fits the value. `*` is the only wildcard. #}
{% macro team_by(teams, kind, value) %}
    {% set branches = [] %}
    {% for team in teams if team.get(kind) %}
        {% set patterns = [] %}
        {% for pattern in team[kind] %} {% do patterns.append(bq_ledger.wildcard_regex(pattern, ".*")) %} {% endfor %}
        {% set fits = bq_ledger.matches(value, "(?is)^(?:%s)$" % (patterns | join("|"))) %}
        {% do branches.append("when %s then %s" % (fits, bq_ledger.literal(team.name))) %}
    {% endfor %}
    {{ return("case " ~ branches | join(" ") ~ " end" if branches else "cast(null as string)") }}
{% endmacro %}

{# The first team all of whose labels the job carries. #}
{% macro team_by_labels(teams, labels) %}
    {% set branches = [] %}
    {% for team in teams if team.get("labels") %}
        {% set conditions = [] %}
        {% for key, value in team.labels.items() %}
            {% set line = bq_ledger.wildcard_regex(key ~ "=" ~ value, "[^\\n]*") %}
            {% do conditions.append(bq_ledger.matches(labels, "(?i)\\n%s\\n" % line)) %}
        {% endfor %}
        {% do branches.append("when %s then %s" % (conditions | join(" and "), bq_ledger.literal(team.name))) %}
    {% endfor %}
    {{ return("case " ~ branches | join(" ") ~ " end" if branches else "cast(null as string)") }}
{% endmacro %}

{# Labels are lower case, so `finance` must be the team that the settings call `Finance`. #}
{% macro as_listed_team(teams, name) %}
    {% set branches = [] %}
    {% for team in teams | unique(attribute="name") %}
        {% do branches.append("when %s then %s" % (bq_ledger.literal(team.name | lower), bq_ledger.literal(team.name))) %}
    {% endfor %}
    {{ return("case lower(%s) %s else %s end" % (name, branches | join(" "), name) if branches else name) }}
{% endmacro %}

{% macro wildcard_regex(pattern, anything) %}
    {% set escaped = modules.re.sub("([\\\\.+?^$|(){}\\[\\]])", "\\\\\\1", pattern | string) %}
    {{ return(escaped.replace("*", anything)) }}
{% endmacro %}

{# `project.dataset` of `project.dataset.table`. #}
{% macro dataset_of(table_name) %}
    {{ return("rtrim(%s, '.')" % bq_ledger.first_match(table_name, "^.*\\.")) }}
{% endmacro %}

{# The team that owns a node or a table, where there is no job to ask. #}
{% macro owning_team(teams, node_id, declared_team, table_name) %}
    coalesce(
        {{ bq_ledger.team_by(teams, "nodes", node_id) }},
        {{ bq_ledger.as_listed_team(teams, declared_team) }},
        {{ bq_ledger.team_by(teams, "datasets", bq_ledger.dataset_of(table_name)) }},
        {{ bq_ledger.team_by(teams, "projects", bq_ledger.dataset_of(bq_ledger.dataset_of(table_name))) }},
        'unattributed'
    )
{% endmacro %}
