"""Synthetic rows of the views and the export behind the bill. A test gives only what matters."""

from support.rows import NOON, SLOT_HOUR, job, later

GIB = 2**30
ENTERPRISE_SKU = "BigQuery Enterprise Edition for US (multi-region)"


def timeline(reservation_id, at=NOON, minutes=60, baseline=100, autoscaled=0, **fields):
    """Rows of RESERVATIONS_TIMELINE. `autoscaled` is the slot-seconds of each minute."""
    return [
        {
            "period_start": later(at, minutes=minute),
            "reservation_id": reservation_id,
            "edition": "ENTERPRISE",
            "slot_capacity": baseline,
            "period_autoscale_slot_seconds": autoscaled,
            **fields,
        }
        for minute in range(minutes)
    ]


def reserved(job_id, reservation_id, team, slot_hours, at=NOON, minutes=30):
    return job(
        job_id,
        at=at,
        end_time=later(at, minutes=minutes),
        labels={"team": team},
        reservation_id=reservation_id,
        edition="ENTERPRISE",
        total_slot_ms=round(slot_hours * SLOT_HOUR),
    )


def commitment(project, slots, at="2025-06-01T00:00:00Z", **fields):
    """A row of CAPACITY_COMMITMENT_CHANGES."""
    return {
        "change_timestamp": at,
        "project_id": project,
        "capacity_commitment_id": "1",
        "action": "CREATE",
        "state": "ACTIVE",
        "commitment_plan": "ANNUAL",
        "edition": "ENTERPRISE",
        "slot_count": slots,
        **fields,
    }


def _named(table_name):
    columns = ["project_id", "table_schema", "table_name"]
    return dict(zip(columns, table_name.split("."), strict=True))


def usage(table_name, day="2026-01-15", active=0, long_term=0, model="logical"):
    """A row of TABLE_STORAGE_USAGE_TIMELINE, for so many GiB kept for 24 hours."""
    gib = {"active": active, "long_term": long_term, "total": active + long_term}
    return {"usage_date": day, **_named(table_name)} | {
        f"billable_{age}_{name}_usage": size * 1024 * 86_400 * (name == model)
        for age, size in gib.items()
        for name in ("logical", "physical")
    }


def size(table_name, logical=0, physical=0, fail_safe=0, **fields):
    """A row of TABLE_STORAGE, from active GiB."""
    return _named(table_name) | {
        "table_type": "BASE TABLE",
        "deleted": False,
        "total_logical_bytes": logical * GIB,
        "active_logical_bytes": logical * GIB,
        "total_physical_bytes": physical * GIB,
        "active_physical_bytes": physical * GIB,
        "fail_safe_physical_bytes": fail_safe * GIB,
        **fields,
    }


def option(dataset_name, value="PHYSICAL", name="storage_billing_model"):
    """A row of SCHEMATA_OPTIONS."""
    project, dataset = dataset_name.split(".")
    names = {"catalog_name": project, "schema_name": dataset}
    return names | {"option_name": name, "option_value": f'"{value}"'}


def charge(cost, sku="Analysis", at=NOON, project="shop", credits=None, **fields):
    """A row of the standard Cloud Billing export. `credits` maps their types to amounts."""
    return {
        "service": {"description": "BigQuery"},
        "sku": {"description": sku},
        "usage_start_time": at,
        "export_time": later(at, hours=5),
        "project": {"id": project},
        "location": {"location": "US"},
        "labels": [],
        "cost": cost,
        "cost_type": "regular",
        "currency": "USD",
        "currency_conversion_rate": 1.0,
        "credits": [{"type": kind, "amount": amount} for kind, amount in (credits or {}).items()],
        "invoice": {"month": at[:7].replace("-", "")},
        **fields,
    }


def ingest(workspace, **files):
    """Land each list of rows as a file of its own."""
    paths = [workspace.write(f"{name}.ndjson", rows) for name, rows in files.items()]
    return workspace.run("ingest", *paths, "--location", "us")


def build(workspace, *tables):
    selection = [f"+ledger_{table}" for table in tables]
    workspace.build("--indirect-selection", "buildable", "--select", *selection)


def figures(rows, key, columns, **where):
    """The chosen rows' amounts by key, rounded so that float noise does not show."""
    return {
        _picked(row, key): _picked(row, columns)
        for row in rows
        if all(row[name] == value for name, value in where.items())
    }


def _picked(row, columns):
    values = [row[name] for name in columns.split()]
    values = [round(value, 6) if isinstance(value, float) else value for value in values]
    return tuple(values) if values[1:] else values[0]


def first_bill():
    """A little of each input, around the cases' day. For tests that compare two ledgers."""
    evening = "2026-01-16T07:58:00Z"
    return {
        "reserved": [
            reserved("lends", "admin:US.lender", "a", 1, at=evening, minutes=6),
            reserved("borrows", "admin:US.borrower", "b", 2, at=evening, minutes=2),
        ],
        "minutes": timeline("admin:US.lender", evening, minutes=3, autoscaled=3000)
        + timeline("admin:US.borrower", evening, minutes=3, baseline=0),
        "commitments": [commitment("admin", 150)],
        "usage": [usage("shop-prod.marts.orders", active=310, long_term=31)],
        "sizes": [size("shop-prod.marts.orders", 400, 40, snapshot_date="2026-01-16")],
        "export": [
            charge(5, credits={"PROMOTION": -1.01}),
            charge(5, credits={"PROMOTION": -1.01}),
            charge(2, "Quantum Joins", at=evening, currency="EUR", currency_conversion_rate=0.9),
        ],
    }


def later_bill():
    """What arrives late for the days of `first_bill`, and overlaps it."""
    return {
        "more_minutes": timeline("admin:US.lender", "2026-01-16T08:00:00Z", minutes=2),
        "sold": [commitment("admin", 150, at="2026-01-16T08:01:00Z", action="DELETE")],
        "more_usage": [usage("shop-prod.marts.orders", active=620)],
        "options": [option("shop-prod.marts") | {"snapshot_date": "2026-01-16"}],
        "more_export": [*first_bill()["export"][:1], charge(-1, export_time=later(NOON, days=2))],
    }


def written(workspace, files):
    return [
        workspace.write(f"{name}.ndjson", [{"region": "us"} | row for row in rows])
        for name, rows in files.items()
    ]
