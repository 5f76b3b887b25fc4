"""Datasets and tables, and the rules for them that the analyzer does not know."""

import time
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property

from support.bigquery.errors import BigQueryError, Rejected, already_exists, not_found
from support.bigquery.values import EPOCH, kind_of, rest_field, to_dict, type_sql

_CLUSTERABLE = {"STRING", "INT64", "NUMERIC", "BOOL", "DATE", "DATETIME", "TIMESTAMP"}
DAY_MS = 86_400_000


def now_ms():
    return int(time.time() * 1000)


@dataclass(frozen=True, eq=False)
class Table:
    """Never changed in place, so a copy of the catalog's mapping is a snapshot."""

    name: str
    columns: dict
    rows: tuple = ()
    required: frozenset = frozenset()
    partition_column: str | None = None
    cluster_by: tuple = ()
    # Under their names in DDL, such as expiration_timestamp and partition_expiration_days.
    options: dict = field(default_factory=dict)
    view_query: str | None = None

    @property
    def dataset(self):
        """Empty for a temporary table."""
        return self.name.rpartition(".")[0]

    @cached_property
    def shape(self):
        return self.name, *((name, type_sql(type_)) for name, type_ in self.columns.items())

    @cached_property
    def content(self):
        """Equal for two tables that the engine cannot tell apart."""
        return self.shape, hash(tuple(row.SerializeToString() for row in self.rows))

    def records(self, start=0, stop=None):
        return [to_dict(row.cell, self.columns) for row in self.rows[start:stop]]

    def schema(self):
        return {
            "fields": [
                rest_field(name, type_) | ({"mode": "REQUIRED"} if name in self.required else {})
                for name, type_ in self.columns.items()
            ]
        }

    def with_options(self, options):
        merged = self.options | options
        return replace(self, options={key: v for key, v in merged.items() if v is not None})

    def appending(self, rows):
        for index, (name, type_) in enumerate(self.columns.items()):
            if kind_of(type_) == "ARRAY":
                for row in rows:
                    array = row.cell[index].array_value
                    array.SetInParent()  # Storage turns a null array into an empty one.
                    if not all(item.WhichOneof("value") for item in array.element):
                        raise BigQueryError(f"Array cannot have a null element: field {name}")
            elif name in self.required and not all(r.cell[index].WhichOneof("value") for r in rows):
                raise BigQueryError(f"Required field {name} cannot be null")
        return replace(self, rows=(*self.rows, *rows))


class Catalog:
    def __init__(self):
        self.datasets = {}  # `project.dataset` to its REST resource
        self.tables = {}  # `project.dataset.table` to its Table
        self.denied = {}  # a name to the permission that is missing

    def dataset(self, name):
        if name not in self.datasets:
            raise not_found("Dataset", name)
        return self.datasets[name]

    def table(self, name):
        if name not in self.tables:
            self.dataset(name.rpartition(".")[0])
            raise not_found("Table", name)
        return self.tables[name]

    def check_access(self, name):
        """A denial names the table, the end of its name, its dataset or its project."""
        for denied, permission in self.denied.items():
            if f".{denied.lower()}." in f".{name.lower()}.":
                raise BigQueryError(
                    f"Access Denied: Table {name.replace('.', ':', 1)}: "
                    f"User does not have the required permissions ('{permission}').",
                    "accessDenied",
                )

    def create_dataset(self, name, resource):
        self.check_access(name)
        if name in self.datasets:
            raise already_exists("Dataset", name)
        project, _, dataset = name.rpartition(".")
        self.datasets[name] = resource | {
            "id": f"{project}:{dataset}",
            "datasetReference": {"projectId": project, "datasetId": dataset},
            "location": resource.get("location") or "US",
        }
        return self.datasets[name]

    def drop_dataset(self, name, cascade):
        self.dataset(name)
        kept = {key: table for key, table in self.tables.items() if table.dataset != name}
        if len(kept) < len(self.tables) and not cascade:
            raise BigQueryError(f"Dataset {name} is still in use", "invalid")
        self.tables = kept
        del self.datasets[name]

    def create_table(self, table, options=None):
        """Its dataset's default expiries apply, unless `options` sets them, if only to null."""
        _check_layout(table)
        dataset = self.dataset(table.dataset) if table.dataset else {}
        partition_ms = int(dataset.get("defaultPartitionExpirationMs") or 0)
        table_ms = int(dataset.get("defaultTableExpirationMs") or 0)
        defaults = {}
        if table.partition_column and partition_ms:
            defaults["partition_expiration_days"] = partition_ms / DAY_MS
        elif table_ms:
            defaults["expiration_timestamp"] = EPOCH + timedelta(milliseconds=now_ms() + table_ms)
        self.tables[table.name] = table.with_options(defaults | (options or {}))


def _check_layout(table):
    if len(table.cluster_by) > 4:
        raise Rejected(f"{len(table.cluster_by)} clustering fields exceed the limit of 4")
    for name in table.cluster_by:
        if (kind := kind_of(table.columns[name])) not in _CLUSTERABLE:
            raise Rejected(f"Field {name} has type {kind}, which is not supported for clustering")
