{% import "_shared.sql" as shared %}
with
    ranked as (
        select
            *, row_number() over (order by monthly_saving_usd desc nulls last, kind, subject) <= {{ limits.findings }} as is_listed
        from {{ gold("findings") }}
    )

select
    {{ shared.listed_team() }} as team,
    saving_type,
    {% for column in ["kind", "subject", "evidence", "action"] -%}
        case when is_listed then {{ column }} end as {{ column }},
    {% endfor -%}
    coalesce(sum(monthly_saving_usd), 0) as usd,
    max(case when is_listed then standalone_saving_usd end) as usd_alone,
    count(*) as folded_count
from ranked
group by 1, 2, 3, 4, 5, 6
