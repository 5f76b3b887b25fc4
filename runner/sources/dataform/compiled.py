"""What `dataform compile --json` prints, in the shape of the API's compilation result."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.errors import BadInput

if TYPE_CHECKING:
    from runner.warehouses.load import Load

Json = dict[str, Any]

# An action's body, and its kind in raw_nodes.
KINDS = {
    "relation": "model",
    "assertion": "test",
    "operations": "operation",
    "declaration": "source",
}
_RELATION_TYPES = {"table": "TABLE", "view": "VIEW", "incremental": "INCREMENTAL_TABLE"}
_BODIES = {
    "tables": "relation",
    "operations": "operations",
    "assertions": "assertion",
    "declarations": "declaration",
}


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("projectConfig"), dict)


def compilation_result(graph: Json) -> Json:
    """Raises BadInput for a graph with errors, which lacks the actions that failed."""
    for error in (graph.get("graphErrors") or {}).get("compilationErrors") or []:
        raise BadInput(f"did not compile: {error.get('fileName')}: {error.get('message')}")
    return {
        "codeCompilationConfig": graph["projectConfig"],
        "dataformCoreVersion": graph.get("dataformCoreVersion"),
        "compilationResultActions": list(_actions(graph)),
    }


def _actions(graph: Json) -> Iterator[Json]:
    for section, body in _BODIES.items():
        for action in graph.get(section) or []:
            options, described = action.get("bigquery", {}), action.get("actionDescriptor", {})
            kind = action.get("type") or str(action.get("enumType")).lower()
            # Each body takes the keys that it knows.
            yield {
                "target": action["target"],
                "canonicalTarget": action.get("canonicalTarget"),
                "filePath": action.get("fileName"),
                body: {
                    "relationType": (
                        "MATERIALIZED_VIEW"
                        if action.get("materialized")
                        else _RELATION_TYPES.get(kind)
                    ),
                    "relationDescriptor": {"bigqueryLabels": options.get("labels")} | described,
                    "selectQuery": action.get("query"),
                    "preOperations": action.get("preOps"),
                    "postOperations": action.get("postOps"),
                    "partitionExpression": options.get("partitionBy"),
                    "clusterExpressions": options.get("clusterBy"),
                    "incrementalTableConfig": {
                        "incrementalSelectQuery": action.get("incrementalQuery"),
                        "uniqueKeyParts": action.get("uniqueKey"),
                    },
                    **{
                        key: action.get(key)
                        for key in ("dependencyTargets", "parentAction", "tags", "disabled")
                    },
                    "queries": action.get("queries"),
                    "hasOutput": action.get("hasOutput"),
                },
            }


def land(load: "Load", graph: Json, path: Path) -> None:
    from runner.sources.dataform.replies import SavedReplies

    try:
        result = compilation_result(graph)
    except (AttributeError, KeyError, TypeError) as error:
        raise BadInput(f"is a compiled Dataform graph with an unreadable part: {error}") from error
    # The graph says neither when it was compiled nor from which repository.
    settings = graph["projectConfig"]
    result["createTime"] = datetime.now(UTC).isoformat()
    replies = SavedReplies(path)
    replies.add_compilation(
        result, f"{settings.get('defaultDatabase')}.{settings.get('defaultSchema')}"
    )
    replies.batch.land(load)
