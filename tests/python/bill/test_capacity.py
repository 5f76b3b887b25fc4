"""Reservations are billed for what they provide. Each case has its own administration project."""

import pytest

from support.bill import build, commitment, figures, ingest, reserved, timeline
from support.rows import NOON, later
from support.workspace import Workspace

AMOUNTS = "billed_usd used_usd idle_usd"
WORKED_DAY = "2025-12-10T20:00:00Z"
HALF_PAST = later(NOON, minutes=30)
MIDNIGHT = "2026-01-16T08:00:00Z"
TIMELINES = [
    *timeline("worked:US.main", at=WORKED_DAY, autoscaled=3000),
    *timeline("committed:US.main", baseline=150, autoscaled=3000),
    *timeline("oversized:US.main"),
    *timeline("stepped:US.main", minutes=30, baseline=0),
    *timeline("stepped:US.main", at=HALF_PAST, minutes=30, baseline=200),
    *timeline("ended:US.main"),
    *timeline("renewed:US.main"),
    *timeline("snapshot:US.main"),
    *timeline("haggled:us-east1.main", autoscaled=3000),
    *timeline("sisters:US.lender"),
    *timeline("sisters:US.borrower", baseline=0),
    *timeline("sisters:US.standard", edition="STANDARD"),
    *timeline("unused:US.main"),
    *timeline("night:US.main", at=later(MIDNIGHT, hours=-1), minutes=240),
    *timeline("autumn:US.main", at="2025-11-02T07:00:00Z", minutes=25 * 60),
    *timeline("partial:US.main", minutes=30),
    *timeline("standby:US.main", autoscaled=3000, is_creation_region=False),
    *timeline(
        "detailed:US.main",
        minutes=1,
        baseline=0,
        autoscaled=None,
        per_second_details=[{"autoscale_current_slots": slots} for slots in [600, None] * 30],
    ),
]
COMMITMENTS = [
    commitment("committed", 100),
    commitment("committed", 100, capacity_commitment_id="2", state="PENDING"),
    commitment("committed", 100, capacity_commitment_id="3", edition="ENTERPRISE_PLUS"),
    commitment("oversized", 300, commitment_plan="THREE_YEAR"),
    commitment("stepped", 100),
    commitment("ended", 100),
    commitment("ended", 100, at=HALF_PAST, action="DELETE"),
    commitment("renewed", 100, at=MIDNIGHT, action="UPDATE", commitment_start_time=WORKED_DAY),
    commitment("snapshot", 100, at=None, action=None),
    commitment("haggled", 100, location="us-east1"),
]
JOBS = [
    reserved("a", "worked:US.main", "a", 45, at=WORKED_DAY),
    reserved("b", "worked:US.main", "b", 15, at=WORKED_DAY),
    reserved("all", "committed:US.main", "a", 200),
    reserved("spills", "oversized:US.main", "a", 150),
    reserved("lends", "sisters:US.lender", "a", 20),
    reserved("borrows", "sisters:US.borrower", "b", 50),
    reserved("night", "night:US.main", "a", 80, at=later(MIDNIGHT, hours=-1), minutes=240),
    reserved("half-seen", "partial:US.main", "a", 40, minutes=60),
    reserved("after", "partial:US.main", "b", 20, at=later(NOON, hours=2)),
    reserved("unseen", "unread:US.main", "b", 10),
    reserved("instant", "unread:US.main", "b", 1, at=later(NOON, hours=1), minutes=0),
    reserved("week", "continuous:US.main", "a", 70, at=later(NOON, days=-7), minutes=7 * 1440),
]


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("capacity"))
    price = {"location": "us-east1", "usd_per_slot_hour": 0.05, "usd_per_1_year_slot_hour": 0.03}
    workspace.configure(prices=[price])
    ingest(workspace, jobs=JOBS, minutes=TIMELINES, commitments=COMMITMENTS)
    ingest(workspace, overlap=TIMELINES[30:200] * 2, again=COMMITMENTS)
    build(workspace, "capacity", "chargeback")
    return {name: workspace.table(name) for name in ("capacity", "daily_spend", "chargeback")}


def amounts(ledger, project, columns=AMOUNTS, by="reservation_id"):
    return figures(ledger["capacity"], by, columns, project_id=project)


def charged(ledger, project):
    return figures(ledger["daily_spend"], "team line", "cost_usd", project_id=project)


def test_the_worked_case(ledger):
    assert amounts(ledger, "worked") == {"worked:US.main": (9.0, 3.6, 5.4)}
    assert figures(ledger["chargeback"], "team line", "amount_usd basis", month="2025-12-01") == {
        ("a", "capacity_used"): (2.7, "estimate"),
        ("a", "capacity_idle"): (4.05, "estimate"),
        ("b", "capacity_used"): (0.9, "estimate"),
        ("b", "capacity_idle"): (1.35, "estimate"),
    }
    hours = amounts(ledger, "worked", "billed_slot_hours used_slot_hours is_estimate")
    assert hours == {"worked:US.main": (150, 60, False)}


def test_an_active_commitment_covers_baselines_of_its_edition_and_no_autoscaling(ledger):
    billed = round(100 * 0.048 + 50 * 0.06 + 50 * 0.06, 6)
    assert amounts(ledger, "committed") == {
        "committed:US.main": (billed, billed, 0),
        "committed:US.(spare enterprise_plus commitment)": (8.0, 0, 8.0),
    }


def test_committed_slots_beyond_the_baselines_are_billed_and_can_be_borrowed(ledger):
    assert amounts(ledger, "oversized") == {
        "oversized:US.main": (3.6, 5.4, 0),
        "oversized:US.(spare enterprise commitment)": (7.2, 0, 5.4),
    }
    assert charged(ledger, "oversized") == {
        ("a", "capacity_used"): 5.4,
        ("unattributed", "capacity_idle"): 5.4,
    }


@pytest.mark.parametrize(
    ("project", "billed"),
    [
        ("stepped", 100 * 0.048 + 50 * 0.06),
        ("ended", 50 * 0.048 + 50 * 0.06),
        ("renewed", 100 * 0.048),
        ("snapshot", 100 * 0.048),
        ("haggled", 100 * 0.03 + 50 * 0.05),
        ("standby", 50 * 0.06),
        ("detailed", 5 * 0.06),
    ],
)
def test_what_is_billed(ledger, project, billed):
    assert sum(amounts(ledger, project, "billed_usd").values()) == pytest.approx(billed)


def test_borrowed_slots_are_billed_once_and_charged_to_the_borrower(ledger):
    assert amounts(ledger, "sisters", f"{AMOUNTS} borrowed_usd") == {
        "sisters:US.lender": (6.0, 1.2, 1.8, -3.0),
        "sisters:US.borrower": (0, 3.0, 0, 3.0),
        "sisters:US.standard": (4.0, 0, 4.0, 0),
    }
    assert charged(ledger, "sisters")["b", "capacity_used"] == 3.0


def test_an_unused_reservation_is_unattributed(ledger):
    assert charged(ledger, "unused") == {("unattributed", "capacity_idle"): 6.0}


def test_a_job_across_midnight_counts_on_both_days(ledger):
    assert amounts(ledger, "night", by="billing_date") == {
        "2026-01-15": (6.0, 1.2, 4.8),
        "2026-01-16": (18.0, 3.6, 14.4),
    }


def test_the_day_that_summer_time_ends_has_25_hours(ledger):
    day = amounts(ledger, "autumn", "billed_usd timeline_hours", by="billing_date")
    assert day == {"2025-11-02": (150.0, 25)}


def test_time_outside_the_timeline_is_charged_at_the_jobs_cost(ledger):
    columns = f"{AMOUNTS} is_estimate"
    assert amounts(ledger, "partial", columns) == {"partial:US.main": (5.4, 3.6, 1.8, True)}
    assert charged(ledger, "partial") == {
        ("a", "capacity_used"): 2.4,
        ("a", "capacity_idle"): 1.2,
        ("b", "capacity_used"): 1.2,
        ("b", "capacity_idle"): 0.6,
    }
    assert amounts(ledger, "unread", columns) == {"unread:US.main": (0.66, 0.66, 0, True)}


def test_a_job_of_a_week_keeps_all_its_cost(ledger):
    by_day = amounts(ledger, "continuous", "used_usd", by="billing_date")
    assert sum(by_day.values()) == pytest.approx(4.2)
