"""A dbt manifest's nodes, as rows of raw_nodes and raw_columns."""

from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]

SECTIONS = (
    "nodes",
    "sources",
    "exposures",
    "metrics",
    "semantic_models",
    "saved_queries",
    "unit_tests",
    "functions",
)
_COLUMN_ARGUMENTS = ("column_name", "combination_of_columns", "column_list", "columns")
_WITH_A_TABLE = {"model", "seed", "snapshot", "source"}


def node_rows(manifest: Json) -> list[dict[str, Any]]:
    """One row per enabled node, with the columns that the node itself settles."""
    groups = {group["name"]: group for group in (manifest.get("groups") or {}).values()}
    return [
        _node_row(node_id, node, groups)
        for section in SECTIONS
        for node_id, node in (manifest.get(section) or {}).items()
    ]


def column_rows(manifest: Json) -> Iterator[dict[str, Any]]:
    """One row per documented column, and one per constraint or generic test on columns."""
    for section in ("nodes", "sources"):
        for node_id, node in (manifest.get(section) or {}).items():
            for name, column in (node.get("columns") or {}).items():
                yield {
                    "node_id": node_id,
                    "column_name": column.get("name") or name,
                    "data_type": _text(column.get("data_type")),
                    "description": _text(column.get("description")),
                }
            for checked, columns, check in _checks(node_id, node):
                if checked and columns:
                    yield {"node_id": checked, "column_name": _text(columns), "check_name": check}


def _checks(node_id: str, node: Json) -> Iterator[tuple[str | None, Any, str]]:
    for name, column in (node.get("columns") or {}).items():
        for constraint in column.get("constraints") or []:
            yield node_id, name, f"{constraint['type']}_constraint"
    for constraint in node.get("constraints") or []:
        yield node_id, constraint.get("columns"), f"{constraint['type']}_constraint"
    if test := node.get("test_metadata"):
        given = [node.get("column_name"), *map((test.get("kwargs") or {}).get, _COLUMN_ARGUMENTS)]
        parents = (node.get("depends_on") or {}).get("nodes") or []
        yield tested_node(node, parents), next(filter(None, given), None), test["name"]


def _node_row(node_id: str, node: Json, groups: Mapping[str, Json]) -> dict[str, Any]:
    config = node.get("config") or {}
    meta = (node.get("source_meta") or {}) | (node.get("meta") or {}) | (config.get("meta") or {})
    group = node.get("group") or config.get("group")
    kind = node.get("resource_type") or node_id.partition(".")[0]
    parents = list(dict.fromkeys((node.get("depends_on") or {}).get("nodes") or []))
    partition = config.get("partition_by")
    owner = meta.get("owner") or node.get("owner") or groups.get(group or "", {}).get("owner")
    return {
        "node_id": node_id,
        "node_name": _text(node.get("name")),
        "kind": kind,
        "materialization": _text(config.get("materialized")),
        "table_name": table_name(node, kind, config),
        "description": _text(node.get("description")),
        "declared_team": _text(meta.get("team") or group),
        "owner": _text(owner),
        "support_channel": _text(meta.get("support_channel")),
        "refresh": _text(meta.get("refresh")),
        "tags": _text(node.get("tags") or config.get("tags")),
        "depends_on": _text(parents),
        "tested_node_id": tested_node(node, parents) if kind in ("test", "unit_test") else None,
        "partition_by": _text(partition.get("field") if isinstance(partition, dict) else partition),
        "cluster_by": _text(config.get("cluster_by")),
        "unique_key": _text(config.get("unique_key")),
        "file_path": _text(node.get("original_file_path")),
    }


def _text(value: Any) -> str | None:
    """Free-form metadata as text. A mapping stands for a person or a team."""
    if isinstance(value, dict):
        return _text(value.get("name") or value.get("email") or list(value.values()))
    if isinstance(value, list):
        return ",".join(dict.fromkeys(filter(None, map(_text, value)))) or None
    return None if value is None else str(value) or None


def table_name(node: Json, kind: str, config: Json) -> str | None:
    if kind == "test":
        has_table = config.get("store_failures") or config.get("store_failures_as") in (
            "table",
            "view",
        )
    else:
        has_table = kind in _WITH_A_TABLE and config.get("materialized") != "ephemeral"
    name = node.get("identifier") or node.get("alias") or node.get("name")
    parts = [node.get("database"), node.get("schema"), name]
    return ".".join(str(part).strip("`") for part in parts) if has_table and all(parts) else None


def tested_node(node: Json, parents: list[str]) -> str | None:
    if attached := node.get("attached_node"):
        return str(attached)
    # Before dbt 1.5, and for sources, only the YAML entry that holds the test tells which of a
    # relationship's two ends it guards.
    section, _, name = (node.get("file_key_name") or "").partition(".")
    call = ((node.get("test_metadata") or {}).get("kwargs") or {}).get("model") or ""
    called = [parent for parent in parents if f"'{parent.rpartition('.')[2]}')" in call]
    declared = [
        parent
        for parent in parents
        if parent.startswith(section.removesuffix("s")) and name in parent.split(".")[2:3]
    ]
    return next(iter([p for p in called if p in declared] or called or declared or parents), None)
