"""Start one invocation and follow it to its end."""

import difflib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from runner.console import note
from runner.dataform.repository import Repository
from runner.errors import BadInput, Failure
from runner.sources.dataform.api import Api, ApiFailure, Outage
from runner.sources.dataform.names import bare_id
from runner.sources.dataform.rows import (
    FINISHED,
    Message,
    compilation_name,
    compiled_body,
    read_actions,
    run_state,
    target_id,
)

POLL_SECONDS = 3.0
SEARCHES = 5


@dataclass(frozen=True)
class Selection:
    """Which actions to run, and how. With no tag or action, all of them."""

    tags: Sequence[str] = ()
    actions: Sequence[str] = ()
    include_dependencies: bool = False
    include_dependents: bool = False
    full_refresh: bool = False
    service_account: str | None = None


def invocation_config(api: Api, compilation: Message, selection: Selection) -> dict[str, Any]:
    needs_graph = selection.tags or selection.actions
    graph = list(api.compiled_actions(compilation.name)) if needs_graph else []
    tags = {tag for action in graph for tag in getattr(compiled_body(action), "tags", ())}
    for tag in selection.tags:
        if tag not in tags:
            raise BadInput(f"no action has the tag `{tag}`{_hint(tag, sorted(tags))}")
    return {
        "included_tags": selection.tags,
        "included_targets": [_find_target(graph, name) for name in selection.actions],
        "transitive_dependencies_included": selection.include_dependencies,
        "transitive_dependents_included": selection.include_dependents,
        "fully_refresh_incremental_tables_enabled": selection.full_refresh,
        "service_account": selection.service_account,
    }


def _find_target(graph: Sequence[Message], name: str) -> Message:
    found = [
        action.target
        for action in graph
        if any(
            f".{target_id(target)}".endswith(f".{name}")
            for target in (action.target, action.canonical_target)
        )
    ]
    if not found:
        names = [action.target.name for action in graph]
        raise BadInput(f"no action is called `{name}`{_hint(name, names)}")
    if len(found) > 1:
        raise BadInput(f"`{name}` fits {' and '.join(map(target_id, found))}: give one in full")
    return found[0]


def _hint(name: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f": did you mean `{close[0]}`?" if close else ""


def start(repository: Repository, compilation: Message, config: dict[str, Any]) -> Message:
    """The API has no request id, so a request that may have arrived is never sent again."""
    try:
        return repository.api.call_once(
            "create_workflow_invocation",
            parent=repository.name,
            workflow_invocation={
                "compilation_result": compilation.name,
                "invocation_config": config,
            },
        )
    except Outage as outage:
        note("Dataform did not confirm the start. Looking for the run.")
        if found := _find_invocation(repository, compilation):
            return found
        raise Failure(
            f"{outage.message}\nNo run was found and the request was not repeated. Before you try "
            f"again, check that no run of compilation {bare_id(compilation.name)} has appeared."
        ) from outage


def _find_invocation(repository: Repository, compilation: Message) -> Message | None:
    """The compilation result was made for this run, so no other invocation has it."""
    for _ in range(SEARCHES):
        time.sleep(POLL_SECONDS)
        try:
            for invocation in repository.api.invocations(repository.name):
                if bare_id(compilation_name(invocation)) == bare_id(compilation.name):
                    return invocation
        except ApiFailure:
            break
    return None


def follow(api: Api, name: str) -> Message:
    """Report each action's changes of state. Returns the finished invocation."""
    states: dict[str, str] = {}
    began = time.monotonic()
    while True:
        invocation = api.call("get_workflow_invocation", name=name)
        for action in read_actions(api.actions(name)).rows.to_pylist():
            node_id, status = action["node_id"], action["status"]
            if status != states.get(node_id, "PENDING"):
                states[node_id] = status
                note(f"  {status.lower():<9}  {node_id}")
        if run_state(invocation) in FINISHED:
            return invocation
        # Long runs are polled less often, to spare the project's quota.
        time.sleep(min(POLL_SECONDS + (time.monotonic() - began) / 20, 30))
