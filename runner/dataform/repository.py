"""The repository that a command works on."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from runner.errors import BadInput
from runner.ledger import Ledger
from runner.sources.dataform.api import Api, connect
from runner.sources.dataform.names import REPOSITORY, bare_id
from runner.sources.dataform.rows import Message


def workspace_id(branch: str) -> str:
    """A branch such as `fix/tax` is no valid id. The hash keeps it apart from `fix-tax`."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "-", branch)
    if plain == branch:
        return branch
    return f"{plain.strip('-')[:50] or 'branch'}-{hashlib.sha256(branch.encode()).hexdigest()[:6]}"


class Repository:
    def __init__(self, api: Api, name: str) -> None:
        self.api = api
        self.name = name

    @cached_property
    def details(self) -> Message:
        return self.api.call("get_repository", name=self.name)

    @property
    def default_branch(self) -> str:
        remote = self.details.git_remote_settings
        return str(remote.effective_default_branch or remote.default_branch or "main")

    @cached_property
    def branches(self) -> list[str]:
        if not self.details.HasField("git_remote_settings"):
            return [self.default_branch]
        return list(self.api.call("fetch_remote_branches", name=self.name).branches)

    def workspace_name(self, branch: str) -> str:
        return f"{self.name}/workspaces/{workspace_id(branch)}"


@contextmanager
def open_repository(ledger: Ledger, given: str | None) -> Iterator[Repository]:
    """`given` is a full name, or the id of a repository in the settings, or None for their one."""
    known = ledger.settings.dataform
    fitting = [name for name in known if given in (None, bare_id(name))]
    if given and REPOSITORY.fullmatch(given):
        fitting = [given]
    if len(fitting) != 1:
        raise BadInput(
            "say which repository: --repository projects/P/locations/L/repositories/R"
            + (f" (the settings have {', '.join(known)})" if known else "")
        )
    with connect(ledger) as api:
        yield Repository(api, fitting[0])
