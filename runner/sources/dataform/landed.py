"""What the ledger already holds of a repository, so that it is not fetched or landed again."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from runner.sources.dataform.rows import FINISHED, TOOL, Compilation, Graph, Row, from_micros
from runner.warehouses.base import Warehouse
from runner.warehouses.load import arrow_schema

_PER_GRAPH = ("tool", "environment", "project_name", "run_id", "described_at")
_NODE_COLUMNS = [name for name in arrow_schema("raw_nodes").names if name not in _PER_GRAPH]


def _digest(nodes: Iterable[Row]) -> bytes:
    distinct = {repr([node[name] for name in _NODE_COLUMNS]) for node in nodes}
    return hashlib.sha256("".join(sorted(distinct)).encode()).digest()


class Landed:
    def __init__(self, warehouse: Warehouse, repository: str, since: date) -> None:
        self._warehouse = warehouse
        self._repository = repository
        # A load that died before its row in `loads` is hidden from builds, so it must be redone.
        self._recent = (
            f"data_date >= date '{since}' and tool = '{TOOL}' "
            f"and load_id in (select load_id from {warehouse.stored('loads')})"
        )
        runs = warehouse.rows(
            "select distinct run_id, status, action_count, compilation_id, environment, "
            f"tool_version from {warehouse.stored('raw_runs')} where {self._recent}"
        )
        self.complete_runs = {
            run["run_id"]
            for run in runs
            if run["status"] in FINISHED and run["action_count"] is not None
        }
        # Only a compilation result that was read gives a run its version.
        self.compilations = {
            run["compilation_id"]: Compilation(run["environment"], run["tool_version"])
            for run in runs
            if run["tool_version"]
        }

    def note_graph(self, graph: Graph) -> bool:
        """Whether its nodes differ from the latest of its environment, which they may become."""
        environment, digest = graph.compilation.environment, _digest(graph.nodes)
        latest = self._latest_graphs.get(environment)
        if latest and latest["digest"] == digest:
            return False
        made = from_micros(graph.created_micros or 0)
        if not latest or made >= latest["described_at"]:
            self._latest_graphs[environment] = {"described_at": made, "digest": digest}
        return True

    def note_tables(self, tables: Iterable[tuple[str, str | None]]) -> set[tuple[str, str | None]]:
        """Those of these (node, table) pairs that are new."""
        new = set(tables) - self._tables
        self._tables.update(new)
        return new

    @cached_property
    def _latest_graphs(self) -> dict[str | None, Row]:
        rows = self._nodes(
            f"environment, described_at, {', '.join(_NODE_COLUMNS)}",
            "and kind is not null "
            "qualify described_at = max(described_at) over (partition by environment)",
        )
        graphs = defaultdict(list)
        for row in rows:
            graphs[row["environment"], row["described_at"].replace(tzinfo=None)].append(row)
        return {
            environment: {"described_at": made, "digest": _digest(nodes)}
            for (environment, made), nodes in graphs.items()
        }

    @cached_property
    def _tables(self) -> set[tuple[str, str | None]]:
        rows = self._nodes("distinct node_id, table_name")
        return {(row["node_id"], row["table_name"]) for row in rows}

    def _nodes(self, columns: str, more: str = "") -> list[Row]:
        return self._warehouse.rows(
            f"select {columns} from {self._warehouse.stored('raw_nodes')} "
            f"where {self._recent} and project_name = @repository {more}",
            repository=self._repository,
        )
