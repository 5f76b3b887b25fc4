"""The company's detailed Cloud Billing export, worked out from usage and list prices alone."""

import calendar
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

import pyarrow as pa

from runner.demo import prices
from runner.demo.capacity import COMMITTED_SLOTS
from runner.demo.meter import Meter
from runner.demo.scenario import PACIFIC, Scenario
from runner.demo.teams import ADMIN_PROJECT, TEAMS

UNKNOWN_SKU = "Synthetic Preview Feature"
PROMOTION_USD = 500
OVERCHARGE_USD = 37.5


@dataclass(frozen=True)
class Charge:
    start: int
    project: str
    location: str
    sku: str
    amount: float
    unit: str
    usd: float
    service: str = "BigQuery"
    seconds: int = 3600
    dataset: str | None = None
    credits: tuple[tuple[str, float], ...] = ()
    is_correction: bool = False

    @property
    def month(self) -> str:
        return f"{datetime.fromtimestamp(self.start, PACIFIC):%Y%m}"


def billing_export(
    scenario: Scenario, meter: Meter, reservations: pa.Table, storage: pa.Table
) -> pa.Table:
    charges = [
        *_with_credits_and_correction(list(_analysis(meter))),
        *_capacity(reservations),
        *_storage(scenario, storage),
        *_others(scenario),
    ]
    return pa.Table.from_pylist(list(map(_row, charges)))


def _analysis(meter: Meter) -> Iterator[Charge]:
    for (hour, project, location), tib in sorted(meter.hourly_tib.items()):
        if tib:
            yield Charge(
                hour, project, location, "Analysis", tib, "tebibyte", tib * prices.USD_PER_TIB
            )


def _with_credits_and_correction(charges: list[Charge]) -> Iterator[Charge]:
    """Each month's first TiB is free, and a promotion runs from halfway until it is spent."""
    free_usd = {charge.month: prices.USD_PER_TIB for charge in charges}
    promotion_usd = float(PROMOTION_USD)
    for index, charge in enumerate(charges):
        free = min(charge.usd, free_usd[charge.month])
        promoted = min(charge.usd - free, promotion_usd) if index >= len(charges) // 2 else 0
        free_usd[charge.month] -= free
        promotion_usd -= promoted
        given = (("FREE_TIER", free), ("PROMOTION", promoted))
        charge = replace(charge, credits=tuple((kind, usd) for kind, usd in given if usd))
        if index == len(charges) * 3 // 4:
            tib = OVERCHARGE_USD / prices.USD_PER_TIB
            yield replace(charge, amount=-tib, usd=-OVERCHARGE_USD, credits=(), is_correction=True)
            charge = replace(charge, amount=charge.amount + tib, usd=charge.usd + OVERCHARGE_USD)
        yield charge


def _capacity(reservations: pa.Table) -> Iterator[Charge]:
    """The commitment covers part of the baselines. All other slots are paid as they go."""
    minutes = {
        "hour": reservations["period_start"].cast(pa.int64()).to_numpy() // 3_600_000_000 * 3600,
        "slot_seconds": reservations["slot_capacity"].to_numpy() * 60
        + reservations["period_autoscale_slot_seconds"].to_numpy(),
    }
    hours = pa.table(minutes).group_by("hour").aggregate([("slot_seconds", "sum")]).sort_by("hour")
    for hour in hours.to_pylist():
        uncommitted = hour["slot_seconds_sum"] / 3600 - COMMITTED_SLOTS
        for plan, slot_hours, rate in (
            (" 1 Year", COMMITTED_SLOTS, prices.USD_PER_COMMITTED_SLOT_HOUR),
            ("", uncommitted, prices.USD_PER_SLOT_HOUR),
        ):
            sku = f"BigQuery Enterprise Edition{plan} for US (multi-region)"
            charge = Charge(
                hour["hour"], ADMIN_PROJECT, "us", sku, slot_hours, "hour", slot_hours * rate
            )
            if slot_hours:
                yield replace(charge, service="BigQuery Reservation API")


def _storage(scenario: Scenario, usage: pa.Table) -> Iterator[Charge]:
    columns = {kind: "billable_{}_{}_usage".format(*kind) for kind in prices.USD_PER_GIB_MONTH}
    keys = ["usage_date", "project_id", "location", "table_schema"]
    datasets = usage.group_by(keys).aggregate([(name, "sum") for name in columns.values()])
    for row in datasets.sort_by([(key, "ascending") for key in keys]).to_pylist():
        date = row["usage_date"]
        day = (date - scenario.date_of(0)).days
        start, end = scenario.midnight(day), scenario.midnight(day + 1)
        month_seconds = calendar.monthrange(date.year, date.month)[1] * 86_400
        for kind, rate in prices.USD_PER_GIB_MONTH.items():
            if gib_months := row[f"{columns[kind]}_sum"] / 1024 / month_seconds:
                yield Charge(
                    start,
                    row["project_id"],
                    row["location"],
                    sku=" ".join([*kind, "storage"]).replace("_", " ").title(),
                    amount=gib_months,
                    unit="gibibyte month",
                    usd=gib_months * rate,
                    seconds=end - start,
                    dataset=row["table_schema"],
                )


def _others(scenario: Scenario) -> Iterator[Charge]:
    """Charges that leave no job, and one that is no part of BigQuery's bill."""
    project = TEAMS[1].project
    for start in map(scenario.midnight, range(scenario.days)):
        yield Charge(start, project, "us", "Streaming Insert", 120_000, "mebibyte", 6)
        yield Charge(start, project, "us", UNKNOWN_SKU, 14, "count", 1.75)
        yield Charge(
            start, project, "us", "Standard Storage", 400, "gibibyte month", 10.4, "Cloud Storage"
        )


def _row(charge: Charge) -> dict[str, Any]:
    start = datetime.fromtimestamp(charge.start, UTC)
    end = start + timedelta(seconds=charge.seconds)
    sku_id = hashlib.sha256(charge.sku.encode()).hexdigest().upper()
    resource = f"//bigquery.googleapis.com/projects/{charge.project}/datasets/{charge.dataset}"
    correction = {"id": "correction-1", "type": "USAGE_CORRECTION", "mode": "PARTIAL_CORRECTION"}
    return {
        "billing_account_id": "000000-000000-000000",
        "service": {"description": charge.service},
        "sku": {"id": f"{sku_id[:4]}-{sku_id[4:8]}-{sku_id[8:12]}", "description": charge.sku},
        "usage_start_time": start,
        "usage_end_time": end,
        "project": {"id": charge.project},
        "location": {"location": charge.location.upper()},
        "resource": {"name": charge.dataset, "global_name": charge.dataset and resource},
        "export_time": end + timedelta(hours=72 if charge.is_correction else 5),
        "cost": round(float(charge.usd), 6),
        "cost_at_list": round(float(charge.usd), 6),
        "cost_type": "regular",
        "currency": "USD",
        "currency_conversion_rate": 1.0,
        "usage": {"amount_in_pricing_units": float(charge.amount), "pricing_unit": charge.unit},
        "credits": [
            {"name": kind.replace("_", " ").capitalize(), "type": kind, "amount": -round(usd, 6)}
            for kind, usd in charge.credits
        ],
        "invoice": {"month": charge.month},
        "adjustment_info": correction if charge.is_correction else None,
    }
