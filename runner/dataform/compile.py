"""Compile a repository, and list what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa
from google.cloud import dataform_v1

from runner.console import note
from runner.dataform.repository import Repository, workspace_id
from runner.errors import BadInput, Failure
from runner.sources.dataform.names import bare_id
from runner.sources.dataform.rows import Message, compiled_body, read_graph, target_id

_LISTED = (
    "node_id kind materialization table_name tags depends_on partition_by cluster_by unique_key "
    "declared_team description file_path"
)


@dataclass(frozen=True)
class Source:
    """What to compile. With none of the first three, the default branch."""

    branch: str | None = None
    workspace: str | None = None
    release_config: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    schema_suffix: str | None = None

    def __post_init__(self) -> None:
        given = [
            name for name in (self.branch, self.workspace, self.release_config) if name is not None
        ]
        if len(given) > 1:
            raise BadInput("give only one of --branch, --workspace and --release-config")


def compile_source(repository: Repository, source: Source) -> Message:
    """A new compilation result. One with errors is a failure that lists them."""
    result = repository.api.call(
        "create_compilation_result",
        parent=repository.name,
        compilation_result=_request(repository, source),
    )
    if errors := result.compilation_errors:
        lines = (
            f"{error.path or target_id(error.action_target) or 'the project'}: {error.message}"
            for error in errors
        )
        raise Failure("\n  ".join(["the project does not compile:", *lines]))
    note(f"Compiled {bare_id(result.name)} with Dataform core {result.dataform_core_version}")
    return result


def _request(repository: Repository, source: Source) -> Message:
    request = dataform_v1.CompilationResult.pb()()
    config = request.code_compilation_config
    if source.workspace:
        request.workspace = repository.workspace_name(source.workspace)
        # Without the repository's overrides, a workspace would write to production's tables.
        for setting, value in repository.details.workspace_compilation_overrides.ListFields():
            value = value.replace("${workspaceName}", workspace_id(source.workspace))
            setattr(config, setting.name, value)
    elif source.release_config:
        name = f"{repository.name}/releaseConfigs/{bare_id(source.release_config)}"
        if source.variables or source.schema_suffix is not None:
            # The API does not say whether overrides merge with a release config or replace it.
            release = repository.api.call("get_release_config", name=name)
            request.git_commitish = release.git_commitish
            config.CopyFrom(release.code_compilation_config)
        else:
            request.release_config = name
    else:
        request.git_commitish = source.branch or repository.default_branch
    if source.variables:
        config.vars.update(source.variables)
    if source.schema_suffix is not None:
        config.schema_suffix = source.schema_suffix
    return dataform_v1.CompilationResult.wrap(request)


def list_graph(repository: Repository, result: Message) -> pa.Table:
    actions = list(repository.api.compiled_actions(result.name))
    schema = pa.schema((name, pa.string()) for name in _LISTED.split())
    nodes = pa.Table.from_pylist(read_graph(result, actions).nodes, schema)
    disabled = [getattr(compiled_body(action), "disabled", False) for action in actions]
    return nodes.append_column("disabled", pa.array(disabled, pa.bool_())).sort_by("node_id")
