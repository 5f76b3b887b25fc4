"""The dbt artifacts of one ingest. Those of one invocation complete each other."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from runner.errors import BadInput
from runner.sources.dbt.manifest import Json, column_rows, node_rows
from runner.sources.dbt.results import moment, run_rows
from runner.warehouses.load import Load

# These commands write run_results.json too, but build nothing.
NOT_RUNS = {"compile", "generate", "parse", "list", "ls", "show"}


def artifact_type(document: Any) -> str | None:
    metadata = document.get("metadata") if isinstance(document, dict) else None
    schema = metadata.get("dbt_schema_version") if isinstance(metadata, dict) else None
    found = re.search(r"/(manifest|run-results)/v\d+", str(schema))
    return found[1] if found else None


@contextmanager
def _well_formed() -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadInput(f"is a dbt artifact that lacks the key {error}") from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"is a dbt artifact with an unreadable value: {error}") from error


class Artifacts:
    def __init__(self, environment: str | None) -> None:
        self._environment = environment
        self._targets: dict[str | None, str] = {}
        self._projects: dict[str | None, str] = {}

    def recognises(self, document: Any) -> bool:
        return artifact_type(document) is not None

    def take_note(self, document: Json) -> str | None:
        """Keep what the invocation's other artifact lacks. Returns any reason not to land this."""
        with _well_formed():
            metadata, arguments = document["metadata"], document.get("args") or {}
            if run_id := metadata.get("invocation_id"):
                if target := arguments.get("target"):
                    self._targets[run_id] = target
                if project := metadata.get("project_name"):
                    self._projects[run_id] = project
            if (command := arguments.get("which")) in NOT_RUNS:
                name = "docs generate" if command == "generate" else command
                return f"holds the results of `dbt {name}`, which is not a run"
        return None

    def land(self, load: Load, document: Json, path: Path) -> None:
        with _well_formed():
            metadata = document["metadata"]
            run_id = metadata.get("invocation_id")
            shared = {
                "tool": "dbt",
                "run_id": run_id,
                "environment": self._targets.get(run_id, self._environment),
                "project_name": metadata.get("project_name") or self._projects.get(run_id),
            }
            if artifact_type(document) == "manifest":
                if "nodes" not in document:
                    raise KeyError("nodes")
                shared["described_at"] = moment(metadata["generated_at"])
                load.append_rows("raw_nodes", [row | shared for row in node_rows(document)])
                if columns := [row | shared for row in column_rows(document)]:
                    load.append_rows("raw_columns", columns)
                return
            if not run_id:
                raise KeyError("invocation_id")
            run, results = run_rows(document)
            load.append_rows("raw_runs", [run | shared])
            load.append_rows("raw_node_runs", [row | shared for row in results])
