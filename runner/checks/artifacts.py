"""A dbt manifest or a compiled Dataform graph, cut down to what a contract check compares."""

import csv
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runner.errors import BadInput
from runner.sources.content import MB, read_document
from runner.sources.dataform import compiled
from runner.sources.dbt.artifacts import artifact_type
from runner.sources.dbt.manifest import Json, table_name, tested_node

EXPECTED = "expected dbt's manifest.json or the output of `dataform compile --json`"


@dataclass
class Node:
    id: str
    kind: str
    table: str | None
    materialization: str | None
    parents: list[str]
    # The same wherever the node is built, and different if its author moves it.
    address: tuple[Any, ...]
    tested: str | None = None
    # As the author wrote it, for dbt with Jinja. For a seed, its checksum.
    source: str = ""
    is_sql: bool = True
    # The first is its select. Others are what else it runs, such as the incremental form.
    compiled: list[str] = field(default_factory=list)
    macros: list[str] = field(default_factory=list)
    # Each documented column's type. They are all its columns only if `declares_all`.
    documented: dict[str, str | None] = field(default_factory=dict)
    declares_all: bool = False
    # Its id in its own artifact, once a Revision has given it the old version's.
    written_id: str = ""

    @property
    def builds_table(self) -> bool:
        return self.table is not None and self.kind not in ("source", "test")

    @property
    def sql_name(self) -> str:
        """What other nodes' SQL calls it. An ephemeral model has no table, so its id stands in."""
        return self.table or self.id


@dataclass
class Graph:
    tool: str
    nodes: dict[str, Node]
    project: str | None = None
    # Each macro's text and the macros that it calls.
    macros: dict[str, tuple[str, list[str]]] = field(default_factory=dict)


def read_graph(path: Path) -> Graph:
    try:
        if path.is_dir():
            path /= "manifest.json"
        document = read_document(path)
        if artifact_type(document) == "manifest":
            return _dbt_graph(document, path)
        if artifact_type(document):
            raise BadInput(f"is dbt's run_results.json: {EXPECTED}")
        if compiled.recognises(document):
            document = compiled.compilation_result(document)
        if isinstance(document, dict) and "compilationResultActions" in document:
            return _dataform_graph(document)
        raise BadInput(f"is neither artifact: {EXPECTED}")
    except BadInput as error:
        raise BadInput(f"{path}: {error.message}") from error
    except KeyError as error:
        raise BadInput(f"{path}: lacks the key {error}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise BadInput(f"{path}: has an unreadable value: {error}") from error


def _dbt_graph(manifest: Json, path: Path) -> Graph:
    entries = manifest["nodes"] | (manifest.get("sources") or {})
    nodes = {node_id: _dbt_node(node_id, entry, path) for node_id, entry in entries.items()}
    macros = {
        macro_id: (macro.get("macro_sql"), (macro.get("depends_on") or {}).get("macros") or [])
        for macro_id, macro in (manifest.get("macros") or {}).items()
    }
    return Graph("dbt", nodes, manifest["metadata"].get("project_name"), macros)


def _dbt_node(node_id: str, entry: Json, path: Path) -> Node:
    config, depends_on = entry.get("config") or {}, entry.get("depends_on") or {}
    kind = entry.get("resource_type") or node_id.partition(".")[0]
    parents = list(map(str, depends_on.get("nodes") or []))
    contract = config.get("contract") or entry.get("contract") or {}
    node = Node(
        id=node_id,
        kind=kind,
        table=table_name(entry, kind, config),
        materialization=config.get("materialized"),
        parents=parents,
        address=tuple(str(config.get(key) or "") for key in ("database", "schema", "alias")),
        tested=tested_node(entry, parents) if kind == "test" else None,
        source=str(entry.get("raw_code") or ""),
        is_sql=kind != "seed" and entry.get("language") != "python",
        compiled=[str(entry["compiled_code"])] if entry.get("compiled_code") else [],
        macros=list(map(str, depends_on.get("macros") or [])),
        documented={
            name.strip("`").lower(): str(column.get("data_type") or "") or None
            for name, column in (entry.get("columns") or {}).items()
        },
        declares_all=bool(
            contract.get("enforced") or (entry.get("contract") or {}).get("enforced")
        ),
    )
    if kind == "seed":
        node.source = str((entry.get("checksum") or {}).get("checksum"))
        if header := _seed_header(entry, node.source, path):
            types = {
                name.lower(): kind for name, kind in (config.get("column_types") or {}).items()
            }
            node.documented = {
                name: types.get(name) or node.documented.get(name) for name in header
            }
            node.declares_all = True
    return node


def _seed_header(seed: Json, checksum: str, manifest: Path) -> list[str] | None:
    """A manifest lacks a seed's columns. Its file gives them, if it is the one that dbt hashed."""
    file = manifest.resolve().parent.parent / (seed.get("original_file_path") or "")
    if not file.is_file() or file.stat().st_size > MB:
        return None
    text = file.read_bytes().decode(errors="replace").strip()
    if hashlib.sha256(text.encode()).hexdigest() != checksum:
        return None
    delimiter = (seed.get("config") or {}).get("delimiter") or ","
    lines = text.removeprefix("\ufeff").splitlines()
    return [name.lower() for name in next(csv.reader(lines, delimiter=delimiter), [])]


def _dataform_graph(result: Json) -> Graph:
    for error in result.get("compilationErrors") or []:
        raise BadInput(f"did not compile: {error.get('path')}: {error.get('message')}")
    if result.get("nextPageToken"):
        raise BadInput("holds only the first page of its actions")
    nodes = list(_dataform_nodes(result))
    # Dependencies name the targets of this environment.
    ids = {target: node.id for target, node in nodes}
    for _, node in nodes:
        node.parents = [ids.get(parent, parent) for parent in node.parents]
        if node.kind == "test" and len(node.parents) == 1:
            node.tested = node.parents[0]
    return Graph("dataform", {node.id: node for _, node in nodes})


def _dataform_nodes(result: Json) -> Iterator[tuple[str, Node]]:
    settings = result.get("codeCompilationConfig") or {}
    defaults = {
        "database": settings.get("defaultDatabase"),
        "schema": settings.get("defaultSchema"),
    }
    for action in result["compilationResultActions"]:
        section = next((key for key in compiled.KINDS if key in action), None)
        if section is None or (body := action[section]).get("disabled"):
            continue
        target, canonical = (
            _name(action["target"]),
            action.get("canonicalTarget") or action["target"],
        )
        incremental = (body.get("incrementalTableConfig") or {}).get("incrementalSelectQuery")
        texts = [
            body.get("selectQuery") or ";\n".join(body.get("queries") or []),
            *filter(None, [incremental]),
            *(body.get("preOperations") or []),
            *(body.get("postOperations") or []),
        ]
        columns = (body.get("relationDescriptor") or {}).get("columns") or []
        # --default-database and --default-schema change even the canonical target.
        place = [
            canonical.get(key) if canonical.get(key) != given else ""
            for key, given in defaults.items()
        ]
        node = Node(
            id=_name(canonical),
            kind=compiled.KINDS[section],
            table=target if section != "operations" or body.get("hasOutput") else None,
            materialization=str(body.get("relationType")).lower(),
            parents=list(map(_name, body.get("dependencyTargets") or [])),
            address=(*place, canonical["name"]),
            compiled=list(map(str, texts)) if texts[0] else [],
            documented={".".join(column["path"]).lower(): None for column in columns},
        )
        yield target, node


def _name(target: Json) -> str:
    return ".".join(filter(None, [target.get("database"), target.get("schema"), target["name"]]))
