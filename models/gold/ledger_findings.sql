{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

with
    candidates as (
        {%- for kind in bq_ledger.finding_kinds() %}
            {{ "union all" if not loop.first }}
            select '{{ kind }}' as kind, subject, scope, saving_usd, since_date, evidence, action
            from {{ ref("bq_ledger", "ledger_finding_" ~ kind) }}
        {%- endfor %}
    ),

    -- Each finding, with every piece of the spend that it comes from.
    pieces as (
        select
            candidates.*,
            scopes.{{ bq_ledger.all_except("scope, subject, billing_date") }},
            kind || ' ' || candidates.subject || ' ' || coalesce(cast(since_date as string), '') as finding
        from candidates
        inner join
            {{ ref("bq_ledger", "ledger_int_finding_scopes") }} as scopes
            on candidates.scope = scopes.scope
            and candidates.subject = scopes.subject
        where scopes.billing_date is null or scopes.billing_date = candidates.since_date
    ),

    sized as (
        select
            *,
            least(saving_usd, sum(spend_usd) over (partition by finding)) as standalone_usd,
            weight / nullif(sum(weight) over (partition by finding), 0) as share,
            round(sum(spend_usd) over (partition by finding, team), 6) as team_usd
        from pieces
    ),

    owned as (
        select
            {{ bq_ledger.all_except("team") }},
            first_value(sized.team) over (partition by finding order by team_usd desc, sized.team) as team,
            least(coalesce(standalone_usd * share, 0), piece_usd) as claim_usd
        from sized
    ),

    -- Two fixes to one piece may remove the same waste, so together they count as the larger claim on it.
    -- The finding that saves most keeps its figure, and each later one gets what it claims beyond those before it.
    settled as (
        select
            *,
            greatest(
                claim_usd - coalesce(
                    max(claim_usd) over (
                        partition by piece
                        order by round(standalone_usd, 6) desc, finding
                        rows between unbounded preceding and 1 preceding
                    ),
                    0
                ),
                0
            ) as added_usd
        from owned
        where
            not {{ bq_ledger.is_ignored_finding() }}
            and (
                standalone_usd >= {{ bq_ledger.finding_setting("min_saving_usd") }}
                -- Time is worth having back, even where it is free.
                or kind in ('getting_slower', 'long_running_query', 'compute_heavy_query')
            )
    )

select
    kind,
    subject,
    team,
    least(sum(added_usd), max(standalone_usd)) as monthly_saving_usd,
    evidence,
    action,
    case when sum(case when is_capacity then share end) > 0.5 then 'capacity' else 'cash' end as saving_type,
    sum(spend_usd) as monthly_spend_usd,
    max(standalone_usd) as standalone_saving_usd,
    since_date
from settled
group by kind, subject, team, since_date, evidence, action
