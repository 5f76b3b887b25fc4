"""Dataform's messages as rows of raw_runs, raw_node_runs and raw_nodes.

The messages are plain protobufs: the client's wrappers around them are several times slower.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import pyarrow as pa
from google.cloud import dataform_v1

from runner.sources.dataform.compiled import KINDS
from runner.sources.dataform.names import bare_id
from runner.warehouses.load import Load, arrow_schema

Message = Any
Row = dict[str, Any]

TOOL = "dataform"
FINISHED = ("SUCCEEDED", "FAILED", "CANCELLED")


def _state_names(kind: Any) -> dict[int, str]:
    return {state.value: state.name for state in kind.State}


_RUN_STATES = _state_names(dataform_v1.WorkflowInvocation)
_ACTION_STATES = _state_names(dataform_v1.WorkflowInvocationAction)
_MATERIALIZATIONS = {1: "table", 2: "view", 3: "incremental", 4: "materialized_view"}
# A compiled `uniqueKey` assertion names its columns only in its SQL.
_UNIQUE_KEY = re.compile(r"GROUP BY ([^\n]+)\s+\) AS data\s+WHERE index_row_count > 1")
_ACTION_COLUMNS = ("node_id", "status", "start_time", "end_time", "message", "job_id")


@dataclass(frozen=True)
class Actions:
    """An invocation's actions. `tables` maps each node to the table it writes."""

    rows: pa.Table
    tables: Mapping[str, str | None]
    environment: str | None


@dataclass(frozen=True)
class Compilation:
    """What a run takes from its compilation result."""

    environment: str | None
    version: str | None


@dataclass(frozen=True)
class Graph:
    compilation: Compilation
    created_micros: int | None
    nodes: list[Row]
    columns: list[Row]


def target_id(target: Message) -> str:
    return f"{target.database}.{target.schema}.{target.name}".lstrip(".")


def micros(timestamp: Message) -> int | None:
    """An unset timestamp reads as the epoch."""
    seconds = timestamp.seconds
    return seconds * 1_000_000 + timestamp.nanos // 1000 if seconds else None


def from_micros(moment: int) -> datetime:
    """In UTC and without a zone, as the stored tables keep time."""
    return datetime.fromtimestamp(0, UTC).replace(tzinfo=None) + timedelta(microseconds=moment)


def run_state(invocation: Message) -> str:
    return _RUN_STATES.get(invocation.state) or str(invocation.state)


def compilation_name(invocation: Message) -> str:
    return str(invocation.resolved_compilation_result or invocation.compilation_result)


def _schema_suffix(action: Message) -> str | None:
    schema, stem = action.target.schema, action.canonical_target.schema + "_"
    return schema.removeprefix(stem) if stem != "_" and schema.startswith(stem) else None


def _node_id(action: Message) -> str:
    return target_id(action.canonical_target) or target_id(action.target)


def read_actions(actions: Iterable[Message]) -> Actions:
    rows = []
    tables: dict[str, str | None] = {}
    environment = None
    for action in actions:
        table = target_id(action.target)
        node_id = target_id(action.canonical_target) or table
        if environment is None and node_id != table:
            environment = _schema_suffix(action)
        # A notebook has a job id too, but not BigQuery's.
        job_id = (
            action.bigquery_action.job_id
            or action.data_preparation_action.job_id
            or action.bigquery_unit_test_action.actual_results_job_id
        )
        tables[node_id] = table if job_id or not action.HasField("notebook_action") else None
        timing, state = action.invocation_timing, action.state
        rows.append(
            (
                node_id,
                _ACTION_STATES.get(state) or str(state),
                micros(timing.start_time),
                micros(timing.end_time),
                action.failure_reason or None,
                job_id or None,
            )
        )
    declared = arrow_schema("raw_node_runs")
    schema = pa.schema(declared.field(name) for name in _ACTION_COLUMNS)
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    return Actions(pa.table(columns, schema=schema), tables, environment)


def read_graph(result: Message, actions: Iterable[Message]) -> Graph:
    actions = list(actions)
    # Dependencies name the targets of this environment.
    node_ids = {target_id(action.target): _node_id(action) for action in actions}
    # A suffix that the repository's own settings give is not in the compilation's overrides.
    environment = result.code_compilation_config.schema_suffix or next(
        filter(None, map(_schema_suffix, actions)), None
    )
    compilation = Compilation(environment, result.dataform_core_version or None)
    nodes = [_node(action, node_ids) for action in actions]
    columns = [row for pair in zip(actions, nodes, strict=True) for row in _columns(*pair)]
    return Graph(compilation, micros(result.create_time), nodes, columns)


def _columns(action: Message, node: Row) -> Iterator[Row]:
    if node["kind"] != "test":
        descriptor = getattr(compiled_body(action), "relation_descriptor", None)
        for column in descriptor.columns if descriptor else ():
            yield {
                "node_id": node["node_id"],
                "column_name": ".".join(column.path),
                "description": column.description or None,
            }
    elif not action.assertion.disabled and (
        key := _UNIQUE_KEY.search(action.assertion.select_query)
    ):
        yield {
            "node_id": node["tested_node_id"],
            "column_name": re.sub(r"[\s`]", "", key[1]),
            "check_name": "unique_key",
        }


def compiled_body(action: Message) -> Message:
    """Its relation, assertion and so on. A kind newer than the client reads as empty."""
    return getattr(action, action.WhichOneof("compiled_object") or "declaration")


def _node(action: Message, node_ids: Mapping[str, str]) -> Row:
    kind = action.WhichOneof("compiled_object")
    body = compiled_body(action)
    # An unset message reads as empty, so the kinds that lack these fields need no branch.
    relation = action.relation
    descriptor = getattr(body, "relation_descriptor", relation.relation_descriptor)
    labels = descriptor.bigquery_labels
    targets = map(target_id, getattr(body, "dependency_targets", ()))
    parents = [node_ids.get(target, target) for target in targets]
    tested = target_id(action.assertion.parent_action)
    if not tested and kind == "assertion" and len(parents) == 1:
        tested = parents[0]
    has_table = kind not in ("notebook", "bigquery_unit_test", "operations")
    row = {
        "node_id": _node_id(action),
        "node_name": action.canonical_target.name or action.target.name,
        "kind": KINDS.get(kind, kind or "unknown"),
        "materialization": _MATERIALIZATIONS.get(relation.relation_type),
        "table_name": target_id(action.target) if has_table or action.operations.has_output else "",
        "description": descriptor.description or action.property_graph.description,
        "declared_team": labels.get("team"),
        "owner": labels.get("owner"),
        "support_channel": labels.get("support_channel"),
        "refresh": labels.get("refresh"),
        "tags": ",".join(getattr(body, "tags", ())),
        "depends_on": ",".join(parents),
        "tested_node_id": node_ids.get(tested, tested),
        "partition_by": relation.partition_expression,
        "cluster_by": ",".join(relation.cluster_expressions),
        "unique_key": ",".join(relation.incremental_table_config.unique_key_parts),
        "file_path": action.file_path,
    }
    return {column: value or None for column, value in row.items()}


class Batch:
    """Rows of many invocations, to be landed in one load."""

    def __init__(self) -> None:
        self.runs: list[Row] = []
        self.size = 0
        self._actions: list[tuple[Row, pa.Table]] = []
        self._nodes: list[Row] = []
        self._columns: list[Row] = []

    def add_run(
        self,
        repository: str,
        invocation: Message,
        actions: Actions | None,
        compilation: Compilation | None,
    ) -> Row:
        timing = invocation.invocation_timing
        environment = compilation.environment if compilation else None
        run = {
            "tool": TOOL,
            "run_id": bare_id(invocation.name),
            "environment": environment or (actions.environment if actions else None),
            "project_name": repository,
            "status": run_state(invocation),
            "start_time": micros(timing.start_time),
            "end_time": micros(timing.end_time),
            "command": bare_id(invocation.workflow_config) or None,
            "tool_version": compilation.version if compilation else None,
            "compilation_id": bare_id(compilation_name(invocation)) or None,
            "action_count": len(actions.rows) if actions else None,
        }
        self.runs.append(run)
        self.size += 1
        if actions:
            self._actions.append((run, actions.rows))
            self.size += len(actions.rows)
        return run

    def add_graph(self, repository: str | None, graph: Graph) -> None:
        environment, moment = graph.compilation.environment, graph.created_micros
        self._add_nodes(graph.nodes, repository, environment, moment)
        shared = {"tool": TOOL, "environment": environment, "described_at": moment}
        self._columns += (column | shared for column in graph.columns)

    def add_tables(self, run: Row, tables: Iterable[tuple[str, str | None]]) -> None:
        """Nodes known only from a run's actions."""
        nodes = [{"node_id": node_id, "table_name": table} for node_id, table in tables]
        self._add_nodes(nodes, run["project_name"], run["environment"], run["start_time"])

    def _add_nodes(
        self, nodes: list[Row], repository: str | None, environment: str | None, moment: int | None
    ) -> None:
        shared = {
            "tool": TOOL,
            "project_name": repository,
            "environment": environment,
            "described_at": moment,
        }
        self._nodes += (node | shared for node in nodes)
        self.size += len(nodes)

    def land(self, load: Load) -> None:
        if self._columns:
            load.append_rows("raw_columns", self._columns)
        if self._nodes:
            load.append_rows("raw_nodes", self._nodes)
        if any(len(rows) for _, rows in self._actions):
            load.append_arrow("raw_node_runs", self._node_runs())
        if self.runs:
            load.append_rows("raw_runs", self.runs)

    def _node_runs(self) -> pa.Table:
        runs = pa.Table.from_pylist([run for run, _ in self._actions], arrow_schema("raw_runs"))
        positions = [pa.repeat(at, len(rows)) for at, (_, rows) in enumerate(self._actions)]
        shared = runs.select(["tool", "run_id", "environment", "start_time"])
        shared = shared.rename_columns({"start_time": "run_start_time"})
        shared = shared.take(pa.concat_arrays(positions))
        own = pa.concat_tables(rows for _, rows in self._actions)
        return pa.table(shared.columns + own.columns, shared.column_names + own.column_names)
