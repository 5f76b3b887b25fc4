"""Storage is prorated over January's 31 days, so 3,100 GiB at 0.02 cost 2.00 a day."""

import os
from datetime import datetime

import pytest

from support.bill import GIB, build, figures, ingest, option, size, usage
from support.rows import manifest, node
from support.workspace import Workspace

COSTS = "billing_model cost_usd other_model_cost_usd"
USAGE = [
    usage("shop.marts.orders", active=3100, long_term=6200),
    usage("shop.marts.orders", "2026-02-15", active=2800),
    usage("shop.packed.events", active=310, model="physical"),
    usage("shop.packed.events", "2026-02-18", active=280, model="physical"),
    usage("shop.marts.unmeasured", active=3100),
    usage("shop.marts.restated", active=1),
    usage("shop.far.away", active=3100) | {"location": "me-west1"},
    usage("shop.far.haggled", active=3100) | {"location": "EU"},
]
SIZES = [
    size("shop.marts.orders", logical=2800, physical=200, fail_safe=80),
    size("shop.marts.orders_clone", logical=2800, table_type="CLONE"),
    size("shop.marts.dropped", logical=2800, fail_safe=140, deleted=True),
    size("shop.packed.events", logical=5600, physical=280),
    size("shop.opted.logs", logical=5600, physical=280),
    size("shop.opted.logs", fail_safe=140, deleted=True),
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("storage"))
    workspace.configure(
        as_of="2026-02-20T20:00:00Z",
        teams=[{"name": "platform", "datasets": ["shop.packed"]}],
        prices=[{"location": "eu", "usd_per_active_logical_gib": 0.015}],
    )
    options = [option("shop.opted"), option("shop.marts", "physical goods", name="description")]
    nodes = manifest([node("model.shop.orders", meta={"team": "sales"})])
    ingest(workspace, usage=USAGE, sizes=SIZES, options=options, manifest=nodes)
    ingest(workspace, again=SIZES, restated=[usage("shop.marts.restated", active=1550), USAGE[0]])

    old = workspace.write("old.ndjson", [size("shop.autumn.table", logical=3000)])
    os.utime(old, (datetime.fromisoformat("2025-11-02T20:00:00Z").timestamp(),) * 2)
    workspace.run("ingest", old, "--location", "us")
    build(workspace, "nodes")
    return workspace


def on(workspace, day, columns=COSTS):
    return figures(workspace.table("storage"), "table_name", columns, billing_date=day)


def test_metered_days_are_priced_under_the_model_in_use(workspace):
    assert on(workspace, "2026-01-15", "billing_model cost_usd is_estimate") == {
        "shop.marts.orders": ("logical", 4.0, False),
        "shop.packed.events": ("physical", 0.4, False),
        "shop.marts.unmeasured": ("logical", 2.0, False),
        "shop.marts.restated": ("logical", 1.0, False),
        "shop.far.away": ("logical", 2.0, True),
        "shop.far.haggled": ("logical", 1.5, False),
    }
    sizes = on(workspace, "2026-01-15", "bytes long_term_bytes")
    assert sizes["shop.marts.orders"] == (9300 * GIB, 6200 * GIB)


def test_the_other_models_cost_comes_from_a_snapshot(workspace):
    assert on(workspace, "2026-02-15") == {"shop.marts.orders": ("logical", 2.0, 0.4)}
    other = on(workspace, "2026-01-15", "other_model_cost_usd")
    assert (other["shop.packed.events"], other["shop.marts.unmeasured"]) == (4.0, None)


def test_a_snapshot_prices_its_own_day_by_the_option_or_the_last_metered_model(workspace):
    assert on(workspace, "2026-02-20") == {
        "shop.marts.orders": ("logical", 2.0, 0.4),
        "shop.marts.dropped": ("logical", 0, 0.2),
        "shop.packed.events": ("physical", 0.4, 4.0),
        "shop.opted.logs": ("physical", 0.6, 4.0),
    }


def test_a_snapshot_dates_from_when_its_file_was_saved_even_on_a_day_of_25_hours(workspace):
    cost = round(2.0 * 25 / 24, 6)
    assert on(workspace, "2025-11-02", "cost_usd bytes") == {
        "shop.autumn.table": (cost, 3000 * GIB)
    }


def test_tables_belong_to_their_node_or_their_datasets_team(workspace):
    owners = on(workspace, "2026-01-15", "node_id team dataset_name")
    assert owners["shop.marts.orders"] == ("model.shop.orders", "sales", "shop.marts")
    assert owners["shop.packed.events"] == (None, "platform", "shop.packed")
    assert owners["shop.marts.unmeasured"] == (None, "unattributed", "shop.marts")
    nodes = figures(workspace.table("nodes"), "node_id", "storage_cost_usd")
    assert nodes == {"model.shop.orders": 4.0 + 2.0 + 2.0}
