import json
import random

import pytest

from support.rows import TIB, dbt_comment, job
from support.workspace import Workspace

BEFORE, AFTER = "2026-03-03T20:00:00Z", "2026-03-10T20:00:00Z"


def runs(name, at, count, tib=1, version="1.10.0", sql="select a from t", **fields):
    query = f"{dbt_comment(f'model.shop.{name}', version=version)} {sql}"
    usage = {"query": query, "total_bytes_billed": tib * TIB, **fields}
    return [job(f"{name}{at}{number}", at=at, **usage) for number in range(count)]


def noise():
    generator = random.Random(5)
    return [
        job(
            f"noise{number}",
            at=f"2026-0{generator.randint(1, 2)}-{generator.randint(10, 28)}T20:00:00Z",
            user_email=f"u{generator.randrange(9)}@example.com",
            location=generator.choice(["us", "europe-west2"]),
            total_bytes_billed=generator.randrange(3 * TIB),
            **generator.choice([{}, {"reservation_id": "a:US.r", "edition": "STANDARD"}]),
        )
        for number in range(150)
    ]


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("why"))
    workspace.configure(
        as_of="2026-03-11T20:00:00Z",
        prices=[{"location": "eu", "from": "2026-03-08", "usd_per_tib": 7.25}],
        teams=[{"name": "o'team", "nodes": ["*.new"]}],
    )
    rows = [
        *runs("steady", BEFORE, 2),
        *runs("steady", AFTER, 2),
        *runs("steady", "2026-03-11T19:00:00Z", 1),
        *runs("new", AFTER, 1),
        *runs("stopped", BEFORE, 2),
        *runs("busier", BEFORE, 1),
        *runs("busier", AFTER, 4),
        *runs("dearer", BEFORE, 1),
        *runs("dearer", AFTER, 1, tib=9, version="1.11.0", sql="select * from t"),
        *runs("abroad", BEFORE, 3, location="eu"),
        *runs("abroad", AFTER, 3, location="eu"),
    ]
    workspace.run("ingest", workspace.write("jobs.ndjson", rows + noise()))
    workspace.build("--select", "+ledger_cost_changes", "+ledger_coverage", "+ledger_budgets")
    return workspace


def why(ledger, *options):
    return json.loads(ledger.run("why", "--format", "json", *options).stdout)


def summary(causes):
    return [(c["kind"], c["subject"].split(".")[-1], round(c["change_usd"], 9)) for c in causes]


def test_the_last_whole_day_is_split_against_the_week_before(ledger):
    found = why(ledger)
    assert (found["period"], found["against"]) == ("2026-03-10", "2026-03-03")
    assert found["change_usd"] == pytest.approx(65.5)
    assert summary(found["causes"]) == [
        ("dearer_runs", "dearer", 50),
        ("more_runs", "busier", 18.75),
        ("stopped_work", "stopped", -12.5),
        ("new_work", "new", 6.25),
        ("price", "abroad", 3),
    ]
    assert [cause["detail"] for cause in found["causes"][:2]] == [
        "each job costs 900% of what it did; the SQL changed; dbt went from 1.10.0 to 1.11.0",
        "paid jobs: 4, 1 before",
    ]


def test_bi_gets_the_same_causes(ledger):
    rows = [row for row in ledger.table("cost_changes") if row["billing_date"] == "2026-03-10"]
    assert sorted(summary(rows)) == sorted(summary(why(ledger)["causes"]))


def test_a_team_is_a_filter(ledger):
    assert summary(why(ledger, "--team", "O'Team")["causes"]) == [("new_work", "new", 6.25)]
    assert "the ledger has o'team" in ledger.run("why", "--team", "x", expect=2).stderr


def test_causes_always_sum_to_the_change_in_the_jobs(ledger):
    generator = random.Random(6)
    jobs = ledger.table("jobs")
    days = sorted({row["billing_date"] for row in jobs})
    for _ in range(12):
        periods = [sorted(generator.choices(days, k=2)) for _ in range(2)]
        now, then = (
            sum(row["cost_usd"] for row in jobs if first <= row["billing_date"] <= last)
            for first, last in periods
        )
        found = why(ledger, "--period", "..".join(periods[0]), "--against", "..".join(periods[1]))
        assert found["change_usd"] == pytest.approx(now - then, abs=1e-8)
        assert sum(c["change_usd"] for c in found["causes"]) == pytest.approx(now - then, abs=1e-8)


@pytest.mark.parametrize(
    ("period", "compared"),
    [
        ("2026-02", ("2026-02", "2026-01")),
        ("2026-03", ("2026-03-01..2026-03-10", "2026-02-01..2026-02-10")),
        ("2026-03-02..2026-03-04", ("2026-03-02..2026-03-04", "2026-02-23..2026-02-25")),
    ],
)
def test_the_default_comparison_is_a_fair_one(ledger, period, compared):
    found = why(ledger, "--period", period)
    assert (found["period"], found["against"]) == compared


def test_a_month_is_in_progress_until_pacific_midnight(ledger):
    ledger.write("late.yml", "as_of: 2026-04-01T02:00:00Z")
    found = why(ledger, "--period", "2026-03", "--config", "late.yml")
    assert (found["period"], found["against"]) == (
        "2026-03-01..2026-03-11",
        "2026-02-01..2026-02-11",
    )


def test_days_that_were_not_read_are_pointed_out(ledger):
    shown = ledger.run("why", "--period", "2026-03-10", "--against", "2025-03-10")
    assert "has not read 1 of the 1 days of 2025-03-10" in shown.stderr
    assert "new_work" in shown.stdout


@pytest.mark.parametrize(
    "period", ["last week", "2026-02-30", "03/04/2026", "2026-03..2026-01", ""]
)
def test_an_unreadable_period_gets_an_example(workspace, period):
    assert "2026-03-01..2026-03-07" in workspace.run("why", "--period", period, expect=2).stderr
