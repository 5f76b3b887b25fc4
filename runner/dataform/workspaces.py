"""Development workspaces, each named for its Git branch."""

import os

from runner.console import note, warn
from runner.dataform.repository import Repository, workspace_id
from runner.errors import Failure
from runner.sources.dataform.api import AlreadyThere, Missing


def _author() -> dict[str, str]:
    """Of the merge commit that a pull may make."""
    return {
        "name": os.environ.get("GIT_AUTHOR_NAME") or "bq-ledger",
        "email_address": os.environ.get("GIT_AUTHOR_EMAIL") or "bq-ledger@example.invalid",
    }


class Workspace:
    def __init__(self, repository: Repository, branch: str) -> None:
        self.id = workspace_id(branch)
        self._name = repository.workspace_name(branch)
        self._repository = repository
        self._api = repository.api
        self._given = branch

    def remote_branches(self) -> list[str]:
        """Its branches on the remote: Dataform's console pushes to one named as the workspace."""
        own = [name for name in self._repository.branches if workspace_id(name) == self.id]
        return sorted(own, key=lambda name: name != self._given)

    def create(self) -> None:
        try:
            self._api.call(
                "create_workspace", parent=self._repository.name, workspace_id=self.id, workspace={}
            )
            note(f"Created workspace {self.id}")
        except AlreadyThere:
            note(f"Workspace {self.id} exists")
            if self._changes():
                return
        if self.remote_branches():
            self.pull(None)

    def pull(self, branch: str | None) -> None:
        branch = branch or [*self.remote_branches(), self._repository.default_branch][0]
        try:
            self._pull(branch)
        finally:
            # The API does not say whether a conflict fails the call.
            self._refuse_conflicts()
        note(f"Pulled {branch} into workspace {self.id}")

    def push(self, branch: str | None) -> None:
        # Left unset, the API would push to the default branch.
        branch = branch or [*self.remote_branches(), self._given][0]
        self._refuse_conflicts()
        self._api.call("push_git_commits", name=self._name, remote_branch=branch)
        note(f"Pushed workspace {self.id} to {branch}")
        if changes := self._changes():
            warn(f"not committed, so not pushed: {', '.join(changes)}")

    def delete(self, force: bool) -> None:
        if not self._exists():
            note(f"Workspace {self.id} does not exist")
        elif not force and (work := self.work_at_risk(prove=True)):
            raise Failure(f"workspace {self.id} has {work}. Push its work, or give --force.")
        else:
            self.remove()

    def remove(self) -> None:
        try:
            self._api.call("delete_workspace", name=self._name)
        except Missing:
            # A retry finds that its first attempt arrived.
            note(f"Workspace {self.id} is gone")
        else:
            note(f"Deleted workspace {self.id}")

    def work_at_risk(self, prove: bool) -> str | None:
        """What deleting it would lose. Proving that this is nothing may fast-forward it."""
        if changes := self._changes():
            return f"uncommitted changes to {', '.join(changes)}"
        branches = dict.fromkeys([*self.remote_branches(), self._repository.default_branch])
        if any(self._is_within(branch, prove) for branch in branches):
            return None
        return f"commits that are not on {' or '.join(branches)}"

    def _is_within(self, branch: str, prove: bool) -> bool:
        ahead, behind = self._distance(branch)
        if ahead or not behind or not prove:
            return not ahead
        # The API's reference defines the two counts the other way round from Git and from the
        # tools that call it. After a pull, any difference is the workspace's under both readings.
        self._pull(branch)
        return self._distance(branch) == (0, 0)

    def _distance(self, branch: str) -> tuple[int, int]:
        reply = self._api.call("fetch_git_ahead_behind", name=self._name, remote_branch=branch)
        return reply.commits_ahead, reply.commits_behind

    def _pull(self, branch: str) -> None:
        self._api.call("pull_git_commits", name=self._name, remote_branch=branch, author=_author())

    def _exists(self) -> bool:
        # A misspelt repository must not pass as a workspace that is already gone.
        self._api.call("get_repository", name=self._repository.name)
        try:
            self._api.call("get_workspace", name=self._name)
        except Missing:
            return False
        return True

    def _changes(self) -> dict[str, bool]:
        """Each uncommitted file, and whether it is in conflict."""
        changes = self._api.call(
            "fetch_file_git_statuses", name=self._name
        ).uncommitted_file_changes
        return {change.path: change.state == change.HAS_CONFLICTS for change in changes}

    def _refuse_conflicts(self) -> None:
        if paths := [path for path, conflict in self._changes().items() if conflict]:
            raise Failure(
                f"workspace {self.id} has merge conflicts in {', '.join(paths)}: "
                "resolve and commit them in Dataform"
            )
