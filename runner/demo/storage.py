"""The views that describe the company's tables: their size, their billing and their columns."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa

from runner.demo.company import Company
from runner.demo.tables import BYTES_PER_ROW, Node

Row = dict[str, Any]


def _stored(company: Company) -> list[Node]:
    return [node for node in company.nodes if node.gib]


def _named(node: Node) -> Row:
    return {
        "project_id": node.team.project,
        "location": node.team.location,
        "table_catalog": node.team.project,
        "table_schema": node.dataset,
        "table_name": node.name,
    }


def _created(company: Company) -> datetime:
    return datetime.fromtimestamp(company.scenario.midnight(-400), UTC)


def _bytes(node: Node) -> dict[str, int]:
    """Its sizes when the history ends. A rebuilt table keeps a week of old copies, twice."""
    is_rebuilt = node.kind == "table"
    logical = int(node.gib * 2**30)
    physical = int(logical / node.compression)
    old_share, replaced = (0, physical * 7) if is_rebuilt else (0.55, physical // 50)
    return {
        "total_logical_bytes": logical,
        "active_logical_bytes": logical - int(logical * old_share),
        "long_term_logical_bytes": int(logical * old_share),
        "current_physical_bytes": physical,
        "total_physical_bytes": physical + replaced,
        "active_physical_bytes": physical - int(physical * old_share) + replaced,
        "long_term_physical_bytes": int(physical * old_share),
        "time_travel_physical_bytes": replaced,
        "fail_safe_physical_bytes": replaced,
    }


def _billing_model(company: Company, node: Node) -> str:
    is_physical = f"{node.team.project}.{node.dataset}" in company.physical_datasets
    return "physical" if is_physical else "logical"


def table_storage(company: Company) -> pa.Table:
    modified = datetime.fromtimestamp(company.scenario.midnight(company.scenario.days - 1), UTC)
    shared = {
        "snapshot_date": company.scenario.date_of(company.scenario.days - 1),
        "table_type": "BASE TABLE",
        "total_partitions": 400,
        "deleted": False,
        "creation_time": _created(company),
        "storage_last_modified_time": modified,
    }
    return pa.Table.from_pylist(
        [
            _named(node)
            | shared
            | {"total_rows": int(node.gib * 2**30 / BYTES_PER_ROW)}
            | _bytes(node)
            for node in _stored(company)
        ]
    )


def usage_timeline(company: Company) -> pa.Table:
    """MiB-seconds for each table and day. The billing model that is not in use reads 0."""
    scenario, nodes = company.scenario, _stored(company)
    day, table = np.divmod(np.arange(scenario.days * len(nodes)), len(nodes))
    seconds = np.diff([scenario.midnight(day) for day in range(scenario.days + 1)])
    growth = np.array([1 + node.daily_growth for node in nodes])
    scale = growth[table] ** (day + 1 - scenario.days) * seconds[day] / 2**20
    dates = pa.array(map(scenario.date_of, range(scenario.days)), pa.date32())
    usage = pa.Table.from_pylist(list(map(_named, nodes))).take(table)
    usage = usage.add_column(0, "usage_date", dates.take(day))
    sizes = pa.Table.from_pylist(list(map(_bytes, nodes)))
    for model in ("logical", "physical"):
        is_billed = np.array([_billing_model(company, node) == model for node in nodes])
        active = sizes[f"active_{model}_bytes"].to_numpy()
        if model == "physical":
            active = active + sizes["fail_safe_physical_bytes"].to_numpy()
        active, long_term = (
            ((size * is_billed)[table] * scale).astype(np.int64)
            for size in (active, sizes[f"long_term_{model}_bytes"].to_numpy())
        )
        for age, used in (
            ("total", active + long_term),
            ("active", active),
            ("long_term", long_term),
        ):
            usage = usage.append_column(f"billable_{age}_{model}_usage", pa.array(used))
    return usage


def schemata_options(company: Company) -> pa.Table:
    """A dataset that is billed by logical size has no row for its billing model."""
    rows = []
    for node in {(node.team, node.dataset): node for node in _stored(company)}.values():
        options = {"location": node.team.location}
        if _billing_model(company, node) == "physical":
            options["storage_billing_model"] = "PHYSICAL"
        rows += [
            {
                "project_id": node.team.project,
                "location": node.team.location,
                "catalog_name": node.team.project,
                "schema_name": node.dataset,
                "option_name": name,
                "option_type": "STRING",
                "option_value": f'"{value}"',
            }
            for name, value in options.items()
        ]
    return pa.Table.from_pylist(rows)


def tables(company: Company) -> pa.Table:
    created = _created(company)
    return pa.Table.from_pylist(
        [
            _named(node)
            | {
                "table_type": "VIEW" if node.kind == "view" else "BASE TABLE",
                "creation_time": created,
            }
            for node in company.nodes
            if node.kind != "test"
        ]
    )


def column_field_paths(company: Company) -> pa.Table:
    return pa.Table.from_pylist(
        [
            _named(node)
            | {
                "column_name": column.name,
                "field_path": column.name,
                "data_type": column.data_type,
                "description": column.description,
            }
            for node in company.nodes
            for column in node.columns
        ]
    )
