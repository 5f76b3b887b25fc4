"""The billing export agrees with the usage files beside it, at list prices."""

import pytest


def billed(company, sku):
    return company.value("select sum(cost) from billing_export where sku.description like ?", sku)


def test_analysis_is_the_jobs_bytes_and_a_little_that_jobs_hides(company):
    seen = company.value("select sum(usd) from priced where edition is null")
    assert 10 < billed(company, "Analysis") - seen < 100


def test_capacity_is_the_timeline_less_the_commitments_discount(company):
    slot_hours = company.value(
        "select sum(slot_capacity * 60 + period_autoscale_slot_seconds) / 3600 "
        "from reservations_timeline"
    )
    committed = 50 * (60 * 24 + 1)
    expected = committed * 0.048 + (slot_hours - committed) * 0.06
    assert billed(company, "%Enterprise Edition%") == pytest.approx(expected)


def test_only_the_planted_reservation_is_mostly_idle(company):
    used = dict(
        company.rows("""
            select reservation_id, used / billed from
            (select reservation_id, sum(total_slot_ms) / 1000 as used from priced group by 1) join (
                select reservation_id,
                    sum(slot_capacity * 60 + period_autoscale_slot_seconds) as billed
                from reservations_timeline group by 1
            ) using (reservation_id)
        """)
    )
    assert used.pop(company.planted["idle_reservation"].subject) < 0.2
    assert [0.7 < share < 1 for share in used.values()] == [True]


def test_a_day_of_storage_is_its_share_of_the_month(company):
    gib = company.value("""
        select sum(active_logical_bytes) / 2 ** 30 from table_storage
        where table_schema not in
            (select schema_name from schemata_options where option_value = '"PHYSICAL"')
    """)
    last_day = company.value(
        "select sum(cost) from billing_export where sku.description = 'Active Logical Storage' "
        "and usage_start_time::date = '2026-11-19'"
    )
    assert last_day == pytest.approx(gib * 0.02 / 30)


def test_credits_and_a_correction_stand_apart_from_cost(company):
    credits = company.rows(
        "select credit.type, sum(credit.amount) from "
        "(select unnest(credits) as credit from billing_export) group by 1"
    )
    assert dict(credits) == pytest.approx({"FREE_TIER": -3 * 6.25, "PROMOTION": -500}, abs=0.001)
    corrections = company.rows("select cost from billing_export where adjustment_info is not null")
    assert corrections == [(-37.5,)]
