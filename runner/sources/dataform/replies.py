"""Parse saved JSON into the messages that the API itself sends."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from google.cloud import dataform_v1
from google.protobuf import json_format

from runner.console import warn
from runner.errors import BadInput
from runner.sources.dataform.names import COMPILATION, INVOCATION, repository_of
from runner.sources.dataform.rows import Actions, Batch, Message, read_actions, read_graph

_MERGE = "jq -s add {0}.json actions.json > merged.json"


def _get(reply: dict[str, Any], field: str) -> Any:
    first, *others = field.split("_")
    return reply.get(field, reply.get(first + "".join(map(str.title, others))))


def _state(reply: dict[str, Any], parsed: str) -> str:
    """A state newer than the client would otherwise parse as the first in its list."""
    given = reply.get("state")
    return given if isinstance(given, str) and given and not given.isdigit() else parsed


class SavedReplies:
    def __init__(self, path: Path) -> None:
        self.batch = Batch()
        self._path = path
        self._tables: set[tuple[str, str | None]] = set()

    def add(self, reply: Any) -> None:
        if not isinstance(reply, dict):
            raise self._bad("expected a Dataform reply, which is a JSON object")
        name = str(reply.get("name"))
        if (invocations := self._list(reply, "workflow_invocations")) is not None:
            for invocation in invocations:
                self._add_invocation(invocation)
        elif INVOCATION.fullmatch(name) or self._list(reply, "workflow_invocation_actions"):
            self._add_invocation(reply)
        elif _get(reply, "workflow_invocation_actions") is None:
            self.add_compilation(reply)
        if _get(reply, "next_page_token"):
            warn(f"{self._path} holds a page that has a next one: save and ingest that too")

    def _add_invocation(self, reply: dict[str, Any]) -> None:
        invocation = self._parse(dataform_v1.WorkflowInvocation, reply)
        if not INVOCATION.fullmatch(invocation.name):
            raise self._bad(
                "nothing says which run this is: `name` must be projects/…/workflowInvocations/ID. "
                "Save the invocation too, and merge its `:query` reply into it: "
                + _MERGE.format("invocation")
            )
        actions = self._actions(reply)
        run = self.batch.add_run(repository_of(invocation.name), invocation, actions, None)
        run["status"] = _state(reply, run["status"])
        if _get(reply, "next_page_token"):
            run["action_count"] = None
        if actions:
            self.batch.add_tables(run, actions.tables.items() - self._tables)
            self._tables.update(actions.tables.items())

    def _actions(self, reply: dict[str, Any]) -> Actions | None:
        given = self._list(reply, "workflow_invocation_actions")
        if given is None:
            return None
        actions = read_actions(self._parse_actions(dataform_v1.WorkflowInvocationAction, given))
        rows = actions.rows
        states = pa.array(map(_state, given, rows["status"].to_pylist()), pa.string())
        position = rows.column_names.index("status")
        return replace(actions, rows=rows.set_column(position, "status", states))

    def add_compilation(self, reply: dict[str, Any], repository: str | None = None) -> None:
        given = self._list(reply, "compilation_result_actions")
        if given is None:
            raise self._bad(
                "expected an invocation, or a compilation result with its `:query` reply merged "
                "in: " + _MERGE.format("compilation")
            )
        result = self._parse(dataform_v1.CompilationResult, reply)
        graph = read_graph(result, self._parse_actions(dataform_v1.CompilationResultAction, given))
        if COMPILATION.fullmatch(result.name):
            repository = repository_of(result.name)
        self.batch.add_graph(repository, graph)

    def _list(self, reply: dict[str, Any], field: str) -> list[dict[str, Any]] | None:
        items = _get(reply, field)
        if items is None or (isinstance(items, list) and all(type(i) is dict for i in items)):
            return items
        raise self._bad(f"`{field}` must be a list of objects")

    def _parse_actions(self, kind: Any, given: list[dict[str, Any]]) -> list[Message]:
        actions = [self._parse(kind, action) for action in given]
        for number, action in enumerate(actions, 1):
            if not (action.target.name or action.canonical_target.name):
                raise self._bad(f"action {number} has no `target`")
        return actions

    def _parse(self, kind: Any, reply: dict[str, Any]) -> Message:
        try:
            return json_format.ParseDict(reply, kind.pb()(), ignore_unknown_fields=True)
        except json_format.ParseError as error:
            raise self._bad(f"not a valid {kind.__name__}: {error}") from error

    def _bad(self, cause: str) -> BadInput:
        return BadInput(f"{self._path}: {cause}")
