{{
    config(
        materialized="ledger_lookup",
        enabled=bq_ledger.is_enabled(),
        meta={"effective_from": "valid_from", "unversioned": "valid_to"},
    )
}}

with
    -- Every rate that could apply. Where several do, the highest precedence and then the latest wins.
    offers as (
        select
            charge,
            location,
            valid_from,
            cast(rate_usd as float64) as rate_usd,
            is_estimate,
            0 as precedence,
            0 as position
        from {{ ref("bq_ledger", "ledger_list_prices") }}
        {% for override in bq_ledger.price_overrides() %}
            union all
            select
                '{{ override.charge }}',
                {{ bq_ledger.literal(override.location) }},
                date '{{ override.valid_from }}',
                cast('{{ override.rate_usd }}' as float64),
                false,
                {{ override.precedence }},
                {{ loop.index }}
        {% endfor %}
    ),

    -- `*` stands for any location that is not named.
    locations as (
        select location
        from offers
        where location is not null
        union distinct
        select '*'
    ),

    candidates as (
        select
            locations.location,
            offers.charge,
            offers.valid_from,
            offers.rate_usd,
            offers.precedence,
            offers.position,
            coalesce(offers.location != locations.location, false) as is_borrowed,
            offers.is_estimate
        from locations
        cross join offers
        where coalesce(offers.location, locations.location) in (locations.location, 'us')
    ),

    period_starts as (select distinct location, charge, valid_from from candidates),

    periods as (
        select period_starts.*, candidates.rate_usd, candidates.is_estimate or candidates.is_borrowed as is_estimate
        from period_starts
        inner join candidates using (location, charge)
        where candidates.valid_from <= period_starts.valid_from
        qualify
            row_number() over (
                partition by period_starts.location, period_starts.charge, period_starts.valid_from
                order by
                    candidates.is_borrowed,
                    candidates.precedence desc,
                    candidates.valid_from desc,
                    candidates.position desc
            )
            = 1
    )

select *, lead(valid_from, 1, date '9999-12-31') over (partition by location, charge order by valid_from) as valid_to
from periods
