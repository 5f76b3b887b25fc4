"""Exported rows of RESERVATIONS_TIMELINE, CAPACITY_COMMITMENTS and its CHANGES."""

from runner.sources.tabular.kind import LOCATION, Caveat, Field, Kind, Records, plain_location
from runner.sources.tabular.values import refuse


def _of_reservation_id(group: int) -> str:
    """A part of `admin-project:LOCATION.name`."""
    return rf"nullif(regexp_extract(reservation_id, '^(?:(.+):([\w-]+)\.)?([^.:]+)$', {group}), '')"


RESERVATIONS_TIMELINE = Kind(
    name="a reservations timeline",
    table="raw_reservation_minutes",
    identified_by="period_start + baseline_slots | period_start + autoscale_slot_seconds",
    ruled_out_by=["job_id"],
    required=["reservation_id | reservation_name", "baseline_slots"],
    in_every_row=["period_start", "reservation_name", "project_id", "location"],
    fields={
        "period_start": Field("timestamp"),
        "project_id": Field("string"),
        "location": LOCATION,
        "reservation_id": Field("string"),
        "reservation_name": Field("string"),
        "edition": Field("string"),
        "baseline_slots": Field("count", "slot_capacity", "slots_assigned"),
        "autoscale_slot_seconds": Field("count", "period_autoscale_slot_seconds"),
        "autoscale_current_slots": Field("count", "autoscale.current_slots"),
        "per_second_details": Field(Records({"autoscale_current_slots": "count"}, is_keyed=False)),
        "is_creation_region": Field("boolean"),
    },
    derived={
        "project_id": f"lower(coalesce({_of_reservation_id(1)}, project_id))",
        "location": plain_location(f"coalesce(location, {_of_reservation_id(2)})"),
        "reservation_name": f"coalesce({_of_reservation_id(3)}, reservation_name)",
        "edition": "upper(edition)",
        "autoscale_slot_seconds": """coalesce(autoscale_slot_seconds, list_sum(
            list_transform(per_second_details, lambda item: item.autoscale_current_slots)))""",
    },
    caveats=[
        Caveat(["autoscale_slot_seconds", "autoscale_current_slots"], "autoscaling is not charged"),
        Caveat(["edition"], "slots are priced at the Enterprise rate"),
    ],
)

# Under two ids one commitment would be billed twice.
_ROUNDED = refuse(
    "'column capacity_commitment_id was rounded, as spreadsheets do: export it again'"
)
_CHOICES = ("action", "state", "commitment_plan", "renewal_plan", "edition")

COMMITMENTS = Kind(
    name="capacity commitments",
    table="raw_commitments",
    identified_by="commitment_id | commitment_plan + slot_count",
    required=["commitment_id", "slot_count", "commitment_plan"],
    in_every_row=["commitment_id", "slot_count", "project_id", "location"],
    fields={
        "project_id": Field("string"),
        "location": LOCATION,
        "commitment_id": Field("string", "capacity_commitment_id"),
        "slot_count": Field("count"),
        "change_timestamp": Field("timestamp"),
        "commitment_start_time": Field("timestamp"),
        "commitment_end_time": Field("timestamp"),
        **{name: Field("string") for name in _CHOICES},
    },
    derived={
        "project_id": "lower(project_id)",
        "location": plain_location("location"),
        "commitment_id": rf"""if(regexp_matches(commitment_id, '^[\d.,]+[eE]\+\d+$'), {_ROUNDED},
            regexp_replace(commitment_id, '\.0$', ''))""",
        **{name: f'upper("{name}")' for name in _CHOICES},
    },
)
