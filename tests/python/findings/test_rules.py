"""Each rule on the hand-made examples of support/waste.py, with its saving worked out here."""

import shutil

import pytest

from support.bill import build
from support.waste import AS_OF, PRICES, ingest_waste
from support.workspace import Workspace

TIB_A_DAY = 6.25 * 30
TIB_ONCE = 6.25 * 30 / 28
SLOTS_A_DAY = 100 * 0.06 * 30

# Each finding's saving on its own, the spend that it comes from, and its type.
EXPECTED = {
    "full_rebuild events": (0.8 * TIB_A_DAY, TIB_A_DAY, "cash"),
    "full_rebuild orphan": (0.8 * TIB_A_DAY, TIB_A_DAY, "cash"),
    "pruning_lost merge": (3 * TIB_A_DAY, (7 + 21 * 4) * TIB_ONCE, "cash"),
    "pruning_lost jumped": (60 * TIB_ONCE, (26 + 2 * 17) * TIB_ONCE, "cash"),
    "rebuilt_more_than_read often": (3 / 4 * TIB_A_DAY, TIB_A_DAY, "cash"),
    "rebuilt_more_than_read monthly": (27 / 28 * TIB_A_DAY, TIB_A_DAY, "cash"),
    "never_read orphan": (TIB_A_DAY, TIB_A_DAY, "cash"),
    "costly_view busy_view": ((0.8 * 10 - 1) / 8 * TIB_A_DAY, 10 / 8 * TIB_A_DAY, "cash"),
    "costly_tests tested": ((3 - 1) * TIB_A_DAY, 3 * TIB_A_DAY, "cash"),
    "costly_ci ci": ((8 - 4) * TIB_A_DAY, 8 * TIB_A_DAY, "cash"),
    "repeated_query poll": (12 / 16 * TIB_A_DAY, 24 / 16 * TIB_A_DAY, "cash"),
    "failures retried": (TIB_A_DAY, 2 * TIB_A_DAY, "cash"),
    "failures rerun": (TIB_A_DAY, 2 * TIB_A_DAY, "cash"),
    "getting_dearer growing": (TIB_A_DAY, 1.5 * TIB_A_DAY, "cash"),
    "getting_dearer grown": (2.5 * TIB_A_DAY, 2.5 * TIB_A_DAY, "cash"),
    "getting_dearer skewed": (SLOTS_A_DAY, 1.5 * SLOTS_A_DAY, "capacity"),
    "getting_slower skewed": (SLOTS_A_DAY, 1.5 * SLOTS_A_DAY, "capacity"),
    "getting_slower waiting": (0, TIB_A_DAY, "cash"),
    "long_running_query export": (SLOTS_A_DAY / 2, SLOTS_A_DAY, "capacity"),
    "compute_heavy_query build pairs": (SLOTS_A_DAY, 2 * SLOTS_A_DAY, "capacity"),
    "unusual_day growth": (16 * 6.25, 17 * 6.25, "cash"),
    "unusual_day jumpy": (16 * 6.25, 17 * 6.25, "cash"),
    "cheaper_on_demand pairs": (2 * SLOTS_A_DAY - TIB_A_DAY / 8, 2 * SLOTS_A_DAY, "capacity"),
    "cheaper_in_reservation scan": (TIB_A_DAY - 6 / 0.6 * 0.06 * 30, TIB_A_DAY, "cash"),
    "idle_reservation idle:US.main": ((100 - 15 / 0.6) * 0.06 * 30, SLOTS_A_DAY, "cash"),
    "idle_reservation committed:US.main": ((100 - 15 / 0.6) * 0.048 * 30, 144, "capacity"),
    "storage_billing_model shop.logs": ((620 - 124) * 30 / 31, 620 * 30 / 31, "cash"),
}


def findings_of(workspace):
    rows = workspace.table("findings")
    named = {f"{row['kind']} {row['subject'].removeprefix('model.shop.')}": row for row in rows}
    assert len(named) == len(rows)
    return named


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("findings"))
    workspace.configure(as_of=AS_OF, prices=PRICES)
    ingest_waste(workspace)
    build(workspace, "findings")
    return workspace


@pytest.fixture(scope="module")
def findings(ledger):
    return findings_of(ledger)


def rebuilt_with(ledger, folder, **settings):
    workspace = Workspace(shutil.copytree(ledger.folder, folder / "copy"))
    workspace.configure(**settings)
    workspace.build("--select", "bq_ledger.findings", "ledger_findings")
    return findings_of(workspace)


def test_no_near_miss_is_found(findings):
    assert sorted(findings) == sorted(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_saving_is_as_worked_out_by_hand(findings, name):
    columns = ["standalone_saving_usd", "monthly_spend_usd", "saving_type"]
    assert tuple(findings[name][column] for column in columns) == pytest.approx(EXPECTED[name])


def test_overlapping_findings_are_counted_once_and_the_others_in_full(findings):
    covered = [
        "full_rebuild orphan",  # By never_read, on the same node.
        "getting_slower skewed",  # By getting_dearer.
        "compute_heavy_query build pairs",  # By its node's cheaper_on_demand.
        "unusual_day jumpy",  # By its node's pruning_lost.
    ]
    expected = {name: 0 if name in covered else EXPECTED[name][0] for name in EXPECTED}
    savings = {name: row["monthly_saving_usd"] for name, row in findings.items()}
    assert savings == pytest.approx(expected, abs=1e-6)


def test_only_steps_and_unusual_days_are_dated(findings):
    assert {name: row["since_date"] for name, row in findings.items() if row["since_date"]} == {
        "pruning_lost merge": "2026-01-08",
        "pruning_lost jumped": "2026-01-27",
        "unusual_day growth": "2026-01-25",
        "unusual_day jumpy": "2026-01-27",
    }


def test_a_finding_goes_to_the_team_that_can_fix_it(findings):
    assert {name: row["team"] for name, row in findings.items() if row["team"] != "data"} == {
        "pruning_lost jumped": "jumpy",
        "unusual_day jumpy": "jumpy",
        "unusual_day growth": "growth",
        "storage_billing_model shop.logs": "unattributed",
    }


def test_evidence_and_actions_are_sentences_with_the_figures(findings):
    assert all(
        row[text].endswith(".") for row in findings.values() for text in ("evidence", "action")
    )
    for name, phrase in [
        ("pruning_lost merge", "reads 4.0 TiB, up from 1.0 TiB, and costs $25.00, up from $6.25"),
        (
            "pruning_lost merge",
            "Its SQL changed that day. Its tool went from version 1.10.9 to 1.11.2",
        ),
        (
            "rebuilt_more_than_read often",
            "built 112 times in 28 days, for $187.50 a month, and read 28",
        ),
        ("costly_ci ci", "$1,500.00 a month on nodes that cost $750.00"),
        ("getting_slower waiting", "10.0 minutes in the last week, up from 5.0 minutes"),
        ("idle_reservation idle:US.main", "85% is idle. Its baseline is 100 slots"),
    ]:
        assert phrase in findings[name]["evidence"]
    assert (
        "storage_billing_model = 'PHYSICAL'"
        in findings["storage_billing_model shop.logs"]["action"]
    )


def test_an_old_export_gives_findings_under_the_settings_given(ledger, tmp_path):
    ignore = [
        {"kind": "never_read", "subject": "*.ORPHAN"},
        {"subject": "it's {x} (.*)"},
        {"team": "j*"},
    ]
    settings = {"ignore": ignore, "repeats_a_day": 18}
    found = rebuilt_with(ledger, tmp_path, as_of="2026-03-20T20:00:00Z", findings=settings)

    gone = {"never_read orphan", "pruning_lost jumped", "unusual_day jumpy"}
    assert sorted(found) == sorted(EXPECTED.keys() - gone)
    assert found["repeated_query poll"]["monthly_saving_usd"] == pytest.approx(6 / 16 * TIB_A_DAY)
    # What is ignored no longer covers anything.
    assert found["full_rebuild orphan"]["monthly_saving_usd"] == pytest.approx(0.8 * TIB_A_DAY)
    # The export's last day may be cut short.
    assert "27 times in 27 days" in found["full_rebuild events"]["evidence"]


def test_six_days_before_the_clock_are_too_few_for_a_finding(ledger, tmp_path):
    assert rebuilt_with(ledger, tmp_path, as_of="2026-01-07T20:00:00Z") == {}
