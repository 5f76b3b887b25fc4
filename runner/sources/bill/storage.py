"""Exported rows of TABLE_STORAGE_USAGE_TIMELINE, TABLE_STORAGE and SCHEMATA_OPTIONS."""

from runner.sources.tabular.kind import LOCATION, Caveat, Field, Kind, plain_location

_MODELS = ("logical", "physical")
_CLASSES = [f"{age}_{model}" for model in _MODELS for age in ("total", "active", "long_term")]
_DATASET = "coalesce(lower(project_id), project_option) || '.' || table_schema"

_TABLE_FIELDS = {
    "project_id": Field("string", "project_id", "table_catalog"),
    "location": LOCATION,
    "table_schema": Field("string"),
    "table_name": Field("string"),
}
_TABLE_COLUMNS = {
    "project_id": "lower(project_id)",
    "location": plain_location("location"),
    "dataset_name": _DATASET,
    "table_name": f"{_DATASET} || '.' || table_name",
}
_SNAPSHOT_DATE = Field("date", if_absent="saved_on")


def _by_age(total: str, active: str, long_term: str) -> tuple[str, str]:
    """Active and long-term amounts from any two of the three. A total alone is all active."""
    return (
        f"coalesce({active}, {total} - coalesce({long_term}, 0))",
        f"coalesce({long_term}, {total} - {active})",
    )


def _usage_columns(model: str) -> dict[str, str]:
    ages = _by_age(*(f"billable_{age}_{model}_usage" for age in ("total", "active", "long_term")))
    names = (f"active_{model}_mib_seconds", f"long_term_{model}_mib_seconds")
    return {name: f"coalesce({sql}, 0)" for name, sql in zip(names, ages, strict=True)}


def _size_columns(model: str) -> dict[str, str]:
    names = (f"active_{model}_bytes", f"long_term_{model}_bytes")
    return dict(zip(names, _by_age(f"total_{model}_bytes", *names), strict=True))


STORAGE_USAGE = Kind(
    name="a storage usage timeline",
    table="raw_storage_usage",
    identified_by=" | ".join(f"billable_{name}_usage" for name in _CLASSES),
    required=["usage_date", "table_schema", "table_name"],
    in_every_row=["usage_date", "project_id", "location", "table_name"],
    fields={
        "usage_date": Field("date"),
        **_TABLE_FIELDS,
        **{f"billable_{name}_usage": Field("count") for name in _CLASSES},
    },
    derived=_TABLE_COLUMNS | _usage_columns("logical") | _usage_columns("physical"),
)

TABLE_SIZES = Kind(
    name="table storage",
    table="raw_table_sizes",
    identified_by=" | ".join(f"table_name + {name}_bytes" for name in _CLASSES),
    required=["table_schema"],
    in_every_row=["snapshot_date", "project_id", "location", "table_name"],
    fields={
        "snapshot_date": _SNAPSHOT_DATE,
        **_TABLE_FIELDS,
        "table_type": Field("string"),
        "deleted": Field("boolean"),
        **{f"{name}_bytes": Field("count") for name in [*_CLASSES, "fail_safe_physical"]},
    },
    derived=_TABLE_COLUMNS
    | {"table_type": "upper(table_type)"}
    | _size_columns("logical")
    | _size_columns("physical"),
    caveats=[
        Caveat([f"active_{model}_bytes"], f"storage under {model} billing has no cost")
        for model in _MODELS
    ],
)

BILLING_MODELS = Kind(
    name="dataset options",
    table="raw_billing_models",
    identified_by="table_schema + option_name",
    required=["option_value"],
    only_rows="lower(option_name) = 'storage_billing_model'",
    in_every_row=["snapshot_date", "project_id", "dataset_name", "billing_model"],
    fields={
        "snapshot_date": _SNAPSHOT_DATE,
        "project_id": Field("string", "catalog_name", "project_id"),
        "table_schema": Field("string", "schema_name"),
        "option_name": Field("string"),
        "option_value": Field("string"),
    },
    derived={
        "dataset_name": _DATASET,
        "billing_model": "nullif(regexp_extract(lower(option_value), 'logical|physical'), '')",
    },
)
