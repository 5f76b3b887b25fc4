"""Clear out old workspaces whose branch is gone."""

import time

import pyarrow as pa

from runner.console import note
from runner.dataform.repository import Repository
from runner.dataform.workspaces import Workspace
from runner.errors import Failure
from runner.output import print_rows
from runner.sources.dataform.api import ApiFailure, Outage, OverQuota
from runner.sources.dataform.names import bare_id

_DAY_SECONDS = 86_400
_COLUMNS = pa.schema((name, pa.string()) for name in ("workspace", "outcome", "reason"))


def prune_workspaces(
    repository: Repository, older_than_days: int, go_ahead: bool, force: bool, output_format: str
) -> None:
    listed = repository.api.items("list_workspaces", "workspaces", parent=repository.name)
    rows = []
    for found in sorted(listed, key=lambda found: found.name):
        workspace = Workspace(repository, bare_id(found.name))
        if workspace.remote_branches():
            outcome, reason = "kept", "its branch exists"
        elif time.time() - found.create_time.seconds < older_than_days * _DAY_SECONDS:
            outcome, reason = "kept", f"younger than {older_than_days} days"
        else:
            outcome, reason = _prune(workspace, go_ahead, force)
        rows.append({"workspace": workspace.id, "outcome": outcome, "reason": reason})
    print_rows(pa.Table.from_pylist(rows, _COLUMNS), output_format)
    if not go_ahead:
        note("Nothing was changed: give --yes to go ahead.")
    if failed := [row["workspace"] for row in rows if row["outcome"] == "failed"]:
        raise Failure(f"could not prune {', '.join(failed)}")


def _prune(workspace: Workspace, go_ahead: bool, force: bool) -> tuple[str, str]:
    try:
        work = workspace.work_at_risk(prove=go_ahead and not force)
        if work and not force:
            return "kept", work
        if go_ahead:
            workspace.remove()
    except (Outage, OverQuota):
        raise
    except ApiFailure as failure:
        return "failed", failure.message
    return "deleted" if go_ahead else "would delete", work or "no branch and no work of its own"
