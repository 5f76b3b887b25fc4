"""Two versions of a project, with the new one's nodes and tables under the old one's names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from runner.checks.artifacts import Graph, Node
from runner.errors import BadInput

_QUOTED_NAME = re.compile(r'`[^`\n]+`(?:\.`[^`\n]+`)*|"[^"\n]+"\."[^"\n]+"\."[^"\n]+"')


class Revision:
    def __init__(self, old: Graph, new: Graph) -> None:
        if old.tool != new.tool:
            raise BadInput(f"OLD is from {old.tool} and NEW from {new.tool}: give two of one tool")
        if old.project and new.project and old.project != new.project:
            raise BadInput(
                f"OLD is of the project `{old.project}` and NEW of `{new.project}`: give two of one"
            )
        if not old.nodes:
            raise BadInput("OLD has no nodes, so nothing could be found to break")
        self.tool = old.tool
        ids = _old_ids(old, new)
        pairs = [(old.nodes[ids[node.id]], node) for node in new.nodes.values() if node.id in ids]
        self.has_other_defaults = old.tool == "dataform" and any(a.id != b.id for a, b in pairs)
        # For each node whose table gets another name, that name.
        self.renamed = _renamed(pairs) if old.tool == "dbt" else {}
        tables = {
            after.table: before.table for before, after in pairs if after.table and before.table
        }
        self.old = {node.id: _translated(node, {}, {}) for node in old.nodes.values()}
        self.new = {
            ids.get(node.id, node.id): _translated(node, ids, tables) for node in new.nodes.values()
        }
        self.old_children = _children(self.old.values())
        self.new_children = _children(self.new.values())

        macros = _changed_macros(old, new)
        kept = [(self.old[node.id], node) for node in self.new.values() if node.id in self.old]
        self.edited = self._with_inlining(
            self.new.keys() - self.old.keys() | {b.id for a, b in kept if _is_edited(a, b, macros)}
        )
        # Edited, or compiled to other SQL for any reason.
        self.altered = self.edited | {b.id for a, b in kept if _compiles_differently(a, b)}

    def _with_inlining(self, nodes: set[str]) -> set[str]:
        """An ephemeral model's SQL is part of its children's."""
        ephemeral = {node.id for node in self.new.values() if node.materialization == "ephemeral"}
        return reachable(nodes, lambda node: self.new_children[node] if node in ephemeral else ())


def reachable(starts: Iterable[str], steps: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        fresh = set(steps(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def bare_name(table: str | None) -> str:
    return (table or "").rpartition(".")[2]


def _dataset(node: Node) -> str:
    return (node.table or "").rpartition(".")[0]


def _old_ids(old: Graph, new: Graph) -> dict[str, str]:
    """Match by id, and what is left by the table that it stands for."""
    ids = {node_id: node_id for node_id in new.nodes if node_id in old.nodes}

    def place(node: Node) -> object:
        if old.tool == "dataform":
            return node.address
        return node.builds_table and (*node.address[:2], bare_name(node.table))

    for key in (lambda node: node.table, place):
        taken = set(ids.values())
        gone = {key(node): node.id for node in old.nodes.values() if node.id not in taken}
        for node in new.nodes.values():
            if node.id not in ids and key(node) and key(node) in gone:
                ids[node.id] = gone.pop(key(node))
    return ids


def _renamed(pairs: list[tuple[Node, Node]]) -> dict[str, str]:
    """A preview moves every table of a dataset, and may put a prefix before each name."""
    built = [(old, new) for old, new in pairs if old.builds_table and new.builds_table]
    staying = {_dataset(old) for old, new in built if _dataset(old) == _dataset(new)}
    renamed = {}
    for old, new in built:
        was, now = bare_name(old.table), bare_name(new.table)
        if _dataset(old) in staying:
            is_same = old.table == new.table
        else:
            is_prefixed = old.id == new.id and old.address == new.address and now.endswith(was)
            is_same = old.address[:2] == new.address[:2] and (was == now or is_prefixed)
        if not is_same:
            renamed[old.id] = new.sql_name
    return renamed


def _translated(node: Node, ids: dict[str, str], tables: dict[str, str]) -> Node:
    def old_name(quoted: re.Match[str]) -> str:
        name = quoted[0].replace("`", "").replace('"', "")
        return f"`{tables.get(name, name)}`"

    return replace(
        node,
        id=ids.get(node.id, node.id),
        table=node.table and tables.get(node.table, node.table),
        parents=[ids.get(parent, parent) for parent in node.parents],
        tested=node.tested and ids.get(node.tested, node.tested),
        compiled=[_QUOTED_NAME.sub(old_name, sql) for sql in node.compiled],
        written_id=node.id,
    )


def _children(nodes: Iterable[Node]) -> dict[str, list[str]]:
    children = defaultdict(list)
    for node in nodes:
        for parent in node.parents:
            children[parent].append(node.id)
    return children


def _changed_macros(old: Graph, new: Graph) -> set[str]:
    callers = defaultdict(list)
    for macro, (_, called) in new.macros.items():
        for other in called:
            callers[other].append(macro)
    edited = (
        name for name, (sql, _) in new.macros.items() if old.macros.get(name, [None])[0] != sql
    )
    return reachable(edited, callers.__getitem__)


def _compiles_differently(old: Node, new: Node) -> bool:
    return bool(old.compiled and new.compiled) and old.compiled != new.compiled


def _is_edited(old: Node, new: Node, changed_macros: set[str]) -> bool:
    if old.source != new.source or not changed_macros.isdisjoint(new.macros):
        return True
    # This compiles one way for production's table and another for a preview's first build.
    return "is_incremental" not in new.source and _compiles_differently(old, new)
