"""The reservation views of the company's administration project."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa

from runner.demo.company import Company
from runner.demo.meter import Meter
from runner.demo.teams import ADMIN_PROJECT

COMMITTED_SLOTS = 50
_AUTOSCALE_STEP = 50
_SHARED = {"project_id": ADMIN_PROJECT, "location": "us", "edition": "ENTERPRISE"}


def reservations_timeline(company: Company, meter: Meter) -> pa.Table:
    timelines = []
    for reservation, baseline in company.baseline_slots.items():
        wanted = np.maximum(meter.slots_by_minute(reservation) - baseline, 0)
        autoscaled = np.ceil(wanted / _AUTOSCALE_STEP).astype(int) * _AUTOSCALE_STEP
        starts = (meter.began + 60 * np.arange(len(wanted))) * 10**6
        fixed = _SHARED | {
            "reservation_id": reservation,
            "reservation_name": reservation.rpartition(".")[2],
            "slot_capacity": baseline,
            "slots_assigned": baseline,
            "ignore_idle_slots": True,
            "is_creation_region": True,
        }
        columns = {
            "period_start": pa.array(starts, pa.timestamp("us", "UTC")),
            **{name: pa.repeat(value, len(starts)) for name, value in fixed.items()},
            "period_autoscale_slot_seconds": autoscaled * 60,
        }
        timelines.append(pa.table(columns))
    return pa.concat_tables(timelines)


def commitment_changes(company: Company) -> pa.Table:
    """One commitment, bought before the history began."""
    bought = datetime.fromtimestamp(company.scenario.midnight(-30), UTC)
    change = _SHARED | {
        "change_timestamp": bought,
        "action": "CREATE",
        "capacity_commitment_id": "4417290356128834071",
        "commitment_plan": "ANNUAL",
        "renewal_plan": "ANNUAL",
        "state": "ACTIVE",
        "slot_count": COMMITTED_SLOTS,
        "is_flat_rate": False,
        "commitment_start_time": bought,
        "commitment_end_time": bought + timedelta(365),
        "user_email": "billing-admin@platform.example.com",
    }
    return pa.Table.from_pylist([change])
