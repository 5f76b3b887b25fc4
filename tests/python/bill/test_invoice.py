"""The reconciliation and the chargeback. Each case has a month of its own."""

import csv
import io
import random
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

import pytest

from support.bill import ENTERPRISE_SKU, build, charge, figures, ingest, reserved, usage
from support.rows import TIB, job, later
from support.workspace import Workspace

CAUSES = ["free_tier", "credits", "hidden_bytes", "not_read", "other_sku", "unexplained"]
FORMULA = "=HYPERLINK(1)"
CURRENCIES = {"USD": (1, 100), "EUR": (0.9137, 100), "JPY": (151.37, 1), "KWD": (0.3071, 1000)}


def noon(month, day=15):
    return f"2025-{month:02}-{day:02}T20:00:00Z"


def spent(team, month, tib=1, **fields):
    size = {"total_bytes_billed": tib and round(tib * TIB)}
    return job(f"{team}{month}-{tib}", at=noon(month), labels={"team": team}, **size | fields)


def detailed(row, name):
    return row | {"resource": {"name": name}}


JOBS = [
    spent("a", 1, 3),
    spent("b", 1, 1),
    spent("a", 1, None, project_id="secret"),
    reserved("slots", "admin:US.main", "a", 50, at=noon(1)),
    spent("a", 2),
    spent("a", 3, 3),
    spent("b", 3, 1),
    spent("a", 4),
    spent("a", 5),
    spent("a", 5, 2, project_id="abroad"),
    *(spent(team, 6, 1 / 3 / 6.25) for team in "abc"),
]
CHARGES = [
    charge(18.75, at=noon(1), credits={"PROMOTION": -1.75}),
    charge(0, at=noon(1), usage={"amount_in_pricing_units": 1, "pricing_unit": "tebibyte"}),
    charge(5, at=noon(1), project="secret", credits={"FREE_TIER": -1}),
    charge(7, at=noon(1), project="unread"),
    charge(8, ENTERPRISE_SKU, at=noon(1), project="admin"),
    charge(2.5, "Active Logical Storage", at=noon(1)),
    charge(4, "Long-Term Physical Storage (europe-west2)", at=noon(1), project="unread"),
    charge(3, "Quantum Joins", at=noon(1), project="unread"),
    charge(0, "Analysis Slots Attribution", at=noon(1)),
    charge(99, "Standard Storage", at=noon(1), service={"description": "Cloud Storage"}),
    charge(10, at=noon(2)),
    charge(-3.75, at=noon(2), export_time=noon(3, 9), invoice={"month": "202503"}),
    charge(25, at=noon(3)),
    charge(6.25, at=noon(4), credits={"PROMOTION": -20}),
    charge(6.25, at=noon(5)),
    charge(1875, at=noon(5), project="abroad", currency="JPY", currency_conversion_rate=150),
    *(charge(0, at=noon(*day)) for day in [(11, 1), (11, 30), (12, 1), (12, 31)]),
    charge(2, "Quantum Joins", at=noon(12, 30), project="formulas"),
]


def in_month(month, *costs, **fields):
    return [charge(cost, at=noon(month), **fields) for cost in costs]


# Each month's exports tell of 1.00 twice and 3.00 once.
EXPORTS = {
    "twice": [in_month(7, 1, 1, 3), in_month(7, 1, 1, 3)],
    "overlapping": [in_month(8, 1), in_month(8, 1, 1), in_month(8, 1, 3)],
    "split": [
        in_month(9, 1, labels=[{"key": "run", "value": "1"}]),
        in_month(9, 1, 3, labels=[{"key": "run", "value": "2"}]),
    ],
    "forms": [
        in_month(10, 5),
        [detailed(row, str(n)) for n, row in enumerate(in_month(10, 1, 1, 3))],
        [{k: v for k, v in in_month(10, 2)[0].items() if k not in ("project", "export_time")}],
    ],
    "late": [in_month(11, 1, 3), in_month(11, 1, export_time=noon(11, 25))],
}


def random_months():
    """Forty months of many small, uneven amounts, with credits and corrections."""
    dice = random.Random(4)
    jobs, charges = [], []
    for number in range(40):
        at = f"{2020 + number // 12}-{number % 12 + 1:02}-15T20:00:00Z"
        currency, (rate, _) = list(CURRENCIES.items())[number % 4]
        for n in range(dice.randint(1, 12)):
            size = dice.randint(1, TIB // dice.choice([1, 1000]))
            jobs.append(job(f"r{number}-{n}", at, {"team": f"t{n}"}, total_bytes_billed=size))
        for n in range(dice.randint(1, 6) if number % 5 else 0):
            charges.append(
                charge(
                    round(dice.uniform(-2, 9) * rate, 6),
                    dice.choice(["Analysis", "Active Logical Storage", "Streaming Insert"]),
                    later(at, hours=n),
                    credits={"PROMOTION": round(dice.uniform(-5, 0) * rate, 6)},
                    currency=currency,
                    currency_conversion_rate=rate,
                )
            )
    return jobs, charges


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("invoice"))
    teams = [{"name": "c", "projects": ["unread"]}, {"name": FORMULA, "projects": ["formulas"]}]
    teams.append({"name": "d", "datasets": ["shop.marts"]})
    workspace.configure(as_of="2026-01-02T20:00:00Z", teams=teams, prices=[{"usd_per_tib": 6.25}])
    jobs, charges = random_months()
    stored = [usage("shop.marts.orders", "2025-01-15", active=3100)]
    ingest(workspace, jobs=JOBS + jobs, export=CHARGES + charges, usage=stored)
    pieces = {f"{case}{n}": rows for case in EXPORTS for n, rows in enumerate(EXPORTS[case])}
    ingest(workspace, **pieces)
    ingest(workspace, again=EXPORTS["overlapping"][0], older=EXPORTS["forms"][2])
    build(workspace, "reconciliation", "chargeback")
    return workspace


def lines(workspace, month, columns="amount_usd"):
    return figures(workspace.table("chargeback"), "team line", columns, month=noon(month, 1)[:10])


def reconciled(workspace, at):
    """Our figure, Google's, and the causes that are not zero."""
    return {
        row["charge"]: (
            round(row["ledger_usd"], 6),
            round(row["google_usd"], 6),
            {cause: usd for cause in CAUSES if (usd := round(row[f"{cause}_usd"], 6))},
        )
        for row in workspace.table("reconciliation")
        if row["billing_date"] == at[:10]
    }


def test_each_difference_has_its_cause(workspace):
    analysis = {"free_tier": -7.25, "credits": -1.75, "hidden_bytes": 5, "not_read": 7}
    assert reconciled(workspace, noon(1)) == {
        "on_demand": (25, 28, analysis),
        "capacity": (3, 8, {"not_read": 5}),
        "storage": (2, 6.5, {"not_read": 4, "unexplained": 0.5}),
        "Quantum Joins": (0, 3, {"other_sku": 3}),
    }


def test_the_causes_always_sum_to_the_difference(workspace):
    for row in workspace.table("reconciliation"):
        difference = pytest.approx(row["google_usd"] - row["ledger_usd"], abs=1e-9)
        assert sum(row[f"{cause}_usd"] for cause in CAUSES) == difference == row["difference_usd"]


def test_the_chargeback_gives_every_dollar_a_team_and_a_line(workspace):
    # Credits of 9.00 are shared by 37.00 of on-demand spend.
    assert lines(workspace, 1) == {
        ("a", "on_demand"): 18.75,
        ("a", "capacity_used"): 3,
        ("a", "credits"): -4.56,
        ("b", "on_demand"): 6.25,
        ("b", "credits"): -1.52,
        ("c", "unexplained"): 7,
        ("c", "storage"): 4,
        ("c", "other"): 3,
        ("c", "credits"): -1.7,
        ("d", "storage"): 2,
        ("unattributed", "unexplained"): 5 + 5 + 0.5,
        ("unattributed", "credits"): -1.22,
    }


def test_a_correction_restates_its_day_and_counts_on_the_invoice_that_holds_it(workspace):
    assert reconciled(workspace, noon(2)) == {"on_demand": (6.25, 6.25, {})}
    assert sum(lines(workspace, 2).values()) == 10
    assert sum(lines(workspace, 3).values()) == 25 - 3.75


def test_a_credit_larger_than_a_teams_spend_clears_it_and_no_more(workspace):
    assert lines(workspace, 4) == {
        ("a", "on_demand"): 6.25,
        ("a", "credits"): -6.25,
        ("unattributed", "credits"): -13.75,
    }


def test_two_currencies_in_one_month_each_have_their_invoice(workspace):
    rows = workspace.table("chargeback")
    assert figures(rows, "currency team line", "amount amount_usd", month="2025-05-01") == {
        ("USD", "a", "on_demand"): (6.25, 6.25),
        ("JPY", "a", "on_demand"): (1875, 12.5),
    }


def test_a_month_with_no_export_sums_to_the_estimate_and_says_so(workspace):
    thirds = lines(workspace, 6, "amount_usd basis").values()
    assert reconciled(workspace, noon(6)) == {}
    assert sorted(thirds) == [(0.33, "estimate"), (0.33, "estimate"), (0.34, "estimate")]


@pytest.mark.parametrize("case", EXPORTS)
def test_repeated_overlapping_and_split_exports_count_each_row_once(workspace, case):
    at = EXPORTS[case][0][0]["usage_start_time"]
    assert reconciled(workspace, at)["on_demand"][1] == 5


def test_only_recent_days_and_open_or_partial_months_are_provisional(workspace):
    days = {
        row["billing_date"] for row in workspace.table("reconciliation") if row["is_provisional"]
    }
    assert days == {"2025-12-30"}
    months = figures(workspace.table("chargeback"), "month", "is_provisional")
    # June is an estimate, and October's export holds only its 15th.
    assert [months[f"2025-{month:02}-01"] for month in (6, 10, 11, 12)] == [
        False,
        True,
        False,
        True,
    ]


def test_cents_always_sum(workspace):
    jobs, charges = random_months()
    invoiced, estimated, charged = Counter(), Counter(), Counter()
    for row in charges:
        net = Decimal(str(row["cost"])) + Decimal(str(row["credits"][0]["amount"]))
        invoiced[row["usage_start_time"][:7]] += net * CURRENCIES[row["currency"]][1]
    for row in jobs:
        estimated[row["end_time"][:7]] += Decimal(row["total_bytes_billed"]) * 625 / TIB
    for row in workspace.table("chargeback"):
        units = Decimal(str(row["amount"])) * CURRENCIES[row["currency"]][1]
        assert units == row["amount_minor_units"]
        assert Decimal(str(row["amount_usd"])) * 100 % 1 == 0
        charged[row["month"][:7]] += units
    assert len(estimated) == 40
    for month, estimate in estimated.items():
        assert charged[month] == invoiced.get(month, estimate).quantize(1, ROUND_HALF_UP), month


def test_a_team_named_like_a_formula_stays_text_in_csv(workspace):
    printed = workspace.run("show", "chargeback", "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [row["team"] for row in rows if row["month"] == "2025-12-01"] == ["'" + FORMULA]
    assert "-13.75" in {row["amount_usd"] for row in rows}


def test_other_services_are_not_stored(workspace):
    assert "Standard Storage" not in {row["sku"] for row in workspace.stored("raw_billing_export")}
