import json

import pytest

from support.fake_dataform import REPOSITORY, compiled, target


@pytest.fixture
def sent(workspace, dataform):
    def compile_with(*options):
        workspace.run("dataform", "compile", *options)
        return dataform.requests["CreateCompilationResult"][-1].compilation_result

    return compile_with


def test_lists_each_action_with_its_configuration(workspace, dataform):
    view = {"relation_type": "VIEW", "dependency_targets": [target("a")], "disabled": True}
    dataform.graph = [compiled("c"), compiled("b", relation=view), compiled("a")]
    rows = json.loads(workspace.run("dataform", "compile", "--format", "json").stdout)
    assert [(row["materialization"], row["depends_on"], row["disabled"]) for row in rows] == [
        ("table", None, False),
        ("view", "shop-prod.reporting.a", True),
        ("table", None, False),
    ]


def test_a_branch_with_variables_and_a_suffix(dataform, sent):
    dataform.repository = {"git_remote_settings": {"default_branch": "trunk"}}
    assert sent().git_commitish == "trunk"
    request = sent("--branch", "fix/tax", "--var", "filter=a='b'", "--schema-suffix", "ci")
    assert request.git_commitish == "fix/tax"
    assert dict(request.code_compilation_config.vars) == {"filter": "a='b'"}
    assert request.code_compilation_config.schema_suffix == "ci"


def test_a_workspace_keeps_the_overrides_that_shield_production(dataform, sent):
    overrides = {"schema_suffix": "${workspaceName}", "default_database": "shop-dev"}
    dataform.repository["workspace_compilation_overrides"] = overrides
    request = sent("--workspace", "tax")
    config = request.code_compilation_config
    assert request.workspace == f"{REPOSITORY}/workspaces/tax"
    assert (config.schema_suffix, config.default_database) == ("tax", "shop-dev")


def test_variables_add_to_a_release_config(dataform, sent):
    name = f"{REPOSITORY}/releaseConfigs/staging"
    config = {"schema_suffix": "staging", "vars": {"a": "1", "b": "1"}}
    dataform.resources[name] = {"git_commitish": "v2", "code_compilation_config": config}
    assert sent("--release-config", "staging").release_config == name
    request = sent("--release-config", "staging", "--var", "b=2")
    assert request.git_commitish == "v2"
    assert request.code_compilation_config.schema_suffix == "staging"
    assert dict(request.code_compilation_config.vars) == {"a": "1", "b": "2"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--branch", "a", "--workspace", "b"], "only one of"),
        (["--var", "no-value"], "KEY=VALUE"),
        (["--schema-suffix", ""], "it is empty"),
        (["--repository", "unknown"], REPOSITORY),
    ],
)
def test_bad_options_send_nothing(workspace, dataform, options, cause):
    assert cause in workspace.run("dataform", "compile", *options, expect=2).stderr
    assert not dataform.requests
