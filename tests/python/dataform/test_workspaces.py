import json
import time
from itertools import product

import pytest

from support.fake_dataform import REPOSITORY


@pytest.fixture
def manage(workspace, dataform):
    return lambda *words, expect=0: workspace.run("dataform", "workspace", *words, expect=expect)


def remaining(dataform):
    return sorted(name.rpartition("/")[2] for name in dataform.workspaces)


def test_create_pulls_the_branch_and_can_be_repeated(dataform, manage):
    dataform.branches["tax"] = {"first", "second"}
    assert manage("create", "tax").stdout == "tax\n"
    assert "exists" in manage("create", "tax").stderr
    assert dataform.workspaces[f"{REPOSITORY}/workspaces/tax"]["commits"] == {"first", "second"}


def test_any_branch_name_has_a_workspace_of_its_own(dataform, manage):
    branches = ["fix/tax", "fix-tax", "fix.tax", "it's-$(x)", "税"]
    dataform.branches |= {branch: {"first", branch} for branch in branches}
    ids = [manage("create", "--", branch).stdout.strip() for branch in branches]
    assert len(set(ids)) == len(branches)
    assert all(each.isascii() and each.replace("-", "").isalnum() for each in ids)
    assert [request.remote_branch for request in dataform.requests["PullGitCommits"]] == branches
    manage("delete", "fix/tax")
    assert remaining(dataform) == sorted(ids[1:])


def test_push_goes_to_its_own_branch_and_names_what_stays_behind(dataform, manage):
    dataform.add_workspace("tax", {"first", "mine"}, [("a.sqlx", "MODIFIED")])
    assert "not pushed: a.sqlx" in manage("push", "tax").stderr
    assert dataform.branches == {"main": {"first"}, "tax": {"first", "mine"}}


def test_a_rejected_push_fails(dataform, manage):
    dataform.add_workspace("tax")
    dataform.branches["tax"] = {"first", "theirs"}
    assert "newer commits" in manage("push", "tax", expect=1).stderr


def test_a_merge_conflict_names_its_files_and_blocks_a_push(dataform, manage):
    dataform.add_workspace("tax")
    dataform.conflicts = ["definitions/orders.sqlx"]
    assert "conflicts in definitions/orders.sqlx" in manage("pull", "tax", expect=1).stderr
    manage("push", "tax", expect=1)
    assert "tax" not in dataform.branches


def test_a_refused_pull_fails(dataform, manage):
    dataform.add_workspace("tax")
    dataform.fail("PullGitCommits", "PERMISSION_DENIED")
    assert "roles/dataform.editor" in manage("pull", "tax", expect=1).stderr


def test_uncommitted_work_needs_force(dataform, manage):
    dataform.add_workspace("tax", changes=[("a.sqlx", "ADDED")])
    assert "uncommitted changes to a.sqlx" in manage("delete", "tax", expect=1).stderr
    assert remaining(dataform) == ["tax"]
    manage("delete", "tax", "--force")
    assert remaining(dataform) == []


@pytest.mark.parametrize("as_documented", [False, True])
def test_unpushed_commits_survive_however_the_api_counts(dataform, manage, as_documented):
    dataform.counts_as_documented = as_documented
    histories = [{"first"}, {"first", "mine"}, {"first", "theirs"}, {"first", "mine", "theirs"}]
    for main, branch in product(histories, [*histories, None]):
        dataform.branches = {"main": main} | ({"tax": branch} if branch else {})
        dataform.add_workspace("tax", {"first", "mine"})
        if "mine" not in main | (branch or set()):
            assert "commits that are not on" in manage("delete", "tax", expect=1).stderr
            assert remaining(dataform) == ["tax"]
        elif not as_documented:
            manage("delete", "tax")
            assert remaining(dataform) == []


def test_a_check_that_fails_deletes_nothing(dataform, manage):
    dataform.add_workspace("tax")
    dataform.fail("FetchGitAheadBehind", "NOT_FOUND")
    manage("delete", "tax", expect=1)
    assert remaining(dataform) == ["tax"]


def test_deleting_twice_is_fine_but_a_wrong_repository_is_not(manage):
    assert "does not exist" in manage("delete", "tax").stderr
    manage("delete", "tax", "--repository", REPOSITORY + "z", expect=1)


def test_prune_only_lists_until_told(dataform, manage):
    dataform.branches = {"main": {"first", "second"}, "open": {"first"}}
    dataform.add_workspace("merged")
    dataform.add_workspace("open")
    dataform.add_workspace("fresh", created=int(time.time()))
    dataform.add_workspace("edited", changes=[("a.sqlx", "MODIFIED")])
    dataform.add_workspace("unpushed", {"first", "mine"})
    listed = json.loads(manage("prune", "--format", "json").stdout)
    assert [row["workspace"] for row in listed if row["outcome"] != "kept"] == ["merged"]
    manage("prune", "--force")
    assert len(remaining(dataform)) == 5
    assert not dataform.requests["PullGitCommits"]
    manage("prune", "--yes")
    assert remaining(dataform) == ["edited", "fresh", "open", "unpushed"]
    manage("prune", "--yes", "--force")
    assert remaining(dataform) == ["fresh", "open"]


def test_prune_goes_on_past_a_workspace_it_may_not_read(dataform, manage):
    dataform.add_workspace("private")
    dataform.add_workspace("stale")
    dataform.fail("FetchFileGitStatuses", "PERMISSION_DENIED", about="private")
    assert "could not prune private" in manage("prune", "--yes", expect=1).stderr
    assert remaining(dataform) == ["private"]
