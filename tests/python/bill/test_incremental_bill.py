"""Late rows and a new price reach the days that they change, with no full build."""

from support.bill import build, figures, first_bill, later_bill, reserved, size, usage, written
from support.workspace import Workspace

TABLES = ("capacity", "storage", "daily_spend", "reconciliation", "chargeback")
FIRST = first_bill() | {
    "next_sizes": [size("shop-prod.marts.orders", 400, 80, snapshot_date="2026-01-20")]
}
# A snapshot from a file would rebuild all storage, and hide a day that was missed.
LATE = {name: rows for name, rows in later_bill().items() if name != "options"} | {
    "switched": [usage("shop-prod.marts.orders", "2026-01-18", active=31, model="physical")],
    "long": [reserved("long", "admin:US.lender", "c", 9, at="2026-01-14T20:00:00Z", minutes=3000)],
}


def test_incremental_equals_full(tmp_path):
    stepwise, at_once = Workspace(tmp_path / "stepwise"), Workspace(tmp_path / "at_once")
    stepwise.run("ingest", *written(stepwise, FIRST))
    build(stepwise, *TABLES)
    before = stepwise.gold(*TABLES)

    for workspace, files in ((stepwise, LATE), (at_once, FIRST | LATE)):
        workspace.configure(prices=[{"from": "2026-01-16", "usd_per_1_year_slot_hour": 0.03}])
        workspace.run("ingest", *written(workspace, files))
        build(workspace, *TABLES)
    after = stepwise.gold(*TABLES)
    assert after == at_once.gold(*TABLES)
    assert all(after[table] != before[table] for table in TABLES)
    assert figures(after["storage"], "billing_date", "billing_model")["2026-01-20"] == "physical"
