"""A Dataform API on loopback, which Google's real client talks to over gRPC. Its data is synthetic.

Resources are dicts with the fields of the API's messages.
"""

import time

from google.cloud import dataform_v1 as types
from grpc import StatusCode

from support.fake_grpc import FakeService, Refusal

REPOSITORY = "projects/shop-prod/locations/us-central1/repositories/analytics"
# The real API names compilation results by project number.
NUMBERED = REPOSITORY.replace("shop-prod", "123456789012")
START = 1768500000  # 2026-01-15T18:00:00Z

REPLIES = {
    "GetRepository": types.Repository,
    "GetReleaseConfig": types.ReleaseConfig,
    "FetchRemoteBranches": types.FetchRemoteBranchesResponse,
    "ListWorkflowInvocations": types.ListWorkflowInvocationsResponse,
    "GetWorkflowInvocation": types.WorkflowInvocation,
    "CreateWorkflowInvocation": types.WorkflowInvocation,
    "CancelWorkflowInvocation": None,
    "QueryWorkflowInvocationActions": types.QueryWorkflowInvocationActionsResponse,
    "CreateCompilationResult": types.CompilationResult,
    "GetCompilationResult": types.CompilationResult,
    "QueryCompilationResultActions": types.QueryCompilationResultActionsResponse,
    "ListWorkspaces": types.ListWorkspacesResponse,
    "GetWorkspace": types.Workspace,
    "CreateWorkspace": types.Workspace,
    "DeleteWorkspace": None,
    "PullGitCommits": None,
    "PushGitCommits": None,
    "FetchFileGitStatuses": types.FetchFileGitStatusesResponse,
    "FetchGitAheadBehind": types.FetchGitAheadBehindResponse,
}


def target(name, suffix=""):
    schema = f"reporting_{suffix}" if suffix else "reporting"
    return {"database": "shop-prod", "schema": schema, "name": name}


def _targets(name, suffix):
    return {"target": target(name, suffix), "canonical_target": target(name)}


def timing(start, finished=True):
    return {
        "start_time": {"seconds": start},
        "end_time": {"seconds": start + 60} if finished else None,
    }


def action(name, state="SUCCEEDED", suffix="", **fields):
    ran = state in ("SUCCEEDED", "FAILED")
    started = {"bigquery_action": {"job_id": f"job-{name}"}, "invocation_timing": timing(START)}
    return _targets(name, suffix) | {"state": state} | (fields or (started if ran else {}))


def compiled(name, suffix="", **body):
    body = body or {"relation": {"relation_type": "TABLE"}}
    return _targets(name, suffix) | {"file_path": f"definitions/{name}.sqlx"} | body


class FakeDataform(FakeService):
    def __init__(self, page_size=2, latency=0.0):
        super().__init__("google.cloud.dataform.v1.Dataform", types, REPLIES, latency)
        self.page_size = page_size
        self.unreachable = []
        self.repository = {"git_remote_settings": {"default_branch": "main"}}
        self.resources = {}
        self.invocations = {}
        self.actions = {}
        # What the next compilation and invocation give. Each poll takes the run a step on.
        self.graph = [compiled("orders")]
        self.compilation_errors = []
        self.steps = [("SUCCEEDED", [action("orders")])]
        # Branches and workspaces are sets of commits.
        self.branches = {"main": {"first"}}
        self.workspaces = {}
        self.conflicts = []
        self.counts_as_documented = False

    def add_compilation(self, compilation_id, graph, suffix="", created=START, **fields):
        name = f"{NUMBERED}/compilationResults/{compilation_id}"
        self.actions[name] = graph
        self.resources[name] = {
            "name": name,
            "dataform_core_version": "3.0.62",
            "create_time": {"seconds": created},
            "code_compilation_config": {"schema_suffix": suffix},
        } | fields
        return name

    def add_invocation(
        self, run_id, actions, state="SUCCEEDED", compilation="expired", start=START
    ):
        name = f"{REPOSITORY}/workflowInvocations/{run_id}"
        self.actions[name] = actions
        self.invocations[name] = {
            "name": name,
            "state": state,
            "invocation_timing": timing(start, finished=state != "RUNNING"),
            "resolved_compilation_result": f"{NUMBERED}/compilationResults/{compilation}",
        }
        return name

    def add_workspace(self, workspace_id, commits=("first",), changes=(), created=START):
        name = f"{REPOSITORY}/workspaces/{workspace_id}"
        self.resources[name] = {"name": name, "create_time": {"seconds": created}}
        self.workspaces[name] = {"commits": set(commits), "changes": list(changes)}
        return self.workspaces[name]

    def _page(self, field, items, request):
        start = int(request.page_token or 0)
        end = start + min(request.page_size or self.page_size, self.page_size)
        return {field: items[start:end], "next_page_token": str(end) if end < len(items) else ""}

    def GetRepository(self, request):
        return self._find({REPOSITORY: self.repository}, request.name)

    def _get(self, request):
        return self._find(self.resources, request.name)

    GetReleaseConfig = GetCompilationResult = GetWorkspace = _get

    def FetchRemoteBranches(self, request):
        return {"branches": list(self.branches)}

    def ListWorkflowInvocations(self, request):
        invocations = self._find({REPOSITORY: list(self.invocations.values())}, request.parent)
        page = self._page("workflow_invocations", invocations, request)
        return page | {"unreachable": self.unreachable}

    def GetWorkflowInvocation(self, request):
        invocation = self._find(self.invocations, request.name)
        if "/started-" in request.name and self.steps:
            invocation["state"], self.actions[request.name] = self.steps.pop(0)
            invocation["invocation_timing"] = timing(START, finished=not self.steps)
        return invocation

    def CreateWorkflowInvocation(self, request):
        compilation = self._find(self.resources, request.workflow_invocation.compilation_result)
        run_id = f"started-{len(self.invocations) + 1}"
        compilation_id = compilation["name"].rpartition("/")[2]
        return self.invocations[self.add_invocation(run_id, [], "RUNNING", compilation_id)]

    def CancelWorkflowInvocation(self, request):
        self._find(self.invocations, request.name)["state"] = "CANCELING"

    def QueryWorkflowInvocationActions(self, request):
        actions = self._find(self.actions, request.name)
        return self._page("workflow_invocation_actions", actions, request)

    def CreateCompilationResult(self, request):
        name = self.add_compilation(
            f"compiled-{len(self.resources) + 1}",
            self.graph,
            request.compilation_result.code_compilation_config.schema_suffix,
            compilation_errors=self.compilation_errors,
        )
        return self.resources[name]

    def QueryCompilationResultActions(self, request):
        actions = self._find(self.actions, request.name)
        return self._page("compilation_result_actions", actions, request)

    def ListWorkspaces(self, request):
        return self._page("workspaces", [self.resources[name] for name in self.workspaces], request)

    def CreateWorkspace(self, request):
        name = f"{request.parent}/workspaces/{request.workspace_id}"
        if name in self.workspaces:
            raise Refusal(StatusCode.ALREADY_EXISTS, f"{name} already exists")
        self.add_workspace(request.workspace_id, self.branches["main"], created=int(time.time()))
        return self.resources[name]

    def DeleteWorkspace(self, request):
        self._find(self.workspaces, request.name)
        del self.workspaces[request.name], self.resources[request.name]

    def PullGitCommits(self, request):
        workspace = self._find(self.workspaces, request.name)
        if not request.author.email_address:
            raise Refusal(StatusCode.INVALID_ARGUMENT, "author is required")
        workspace["commits"] |= self._find(self.branches, request.remote_branch or "main")
        workspace["changes"] += [(path, "HAS_CONFLICTS") for path in self.conflicts]

    def PushGitCommits(self, request):
        commits = self._find(self.workspaces, request.name)["commits"]
        if self.branches.get(request.remote_branch or "main", set()) - commits:
            raise Refusal(StatusCode.FAILED_PRECONDITION, "the remote branch has newer commits")
        self.branches[request.remote_branch or "main"] = set(commits)

    def FetchFileGitStatuses(self, request):
        changes = self._find(self.workspaces, request.name)["changes"]
        return {"uncommitted_file_changes": [{"path": p, "state": state} for p, state in changes]}

    def FetchGitAheadBehind(self, request):
        own = self._find(self.workspaces, request.name)["commits"]
        remote = self._find(self.branches, request.remote_branch or "main")
        if self.counts_as_documented:
            own, remote = remote, own
        return {"commits_ahead": len(own - remote), "commits_behind": len(remote - own)}
