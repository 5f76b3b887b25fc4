"""The project in tests/host, with the package installed as users install it."""

import shutil
import subprocess
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import yaml

from runner.build import releasing_duckdb
from runner.project import PROJECT_DIR
from support.workspace import Workspace

HOST = Path(__file__).parent.parent / "host"
PACKAGE_FILES = (
    "dbt_project.yml",
    "profiles.example.yml",
    "macros",
    "models",
    "seeds",
    "tests/dbt",
)
# dbt ties a package's generic tests to a host's model of the same name, and warns that it did.
WARNINGS = "{error: all, silence: [PackageNodeDependsOnRootProjectNode]}"
DUCKDB = {"type": "duckdb", "path": "ledger.duckdb", "threads": 1}


@dataclass
class Invocation:
    id: str
    events: list
    statuses: dict

    def said(self, text):
        shown = (event.info.msg for event in self.events if event.info.level != "debug")
        return [line for line in shown if text in line]

    def sent(self, node="on-run-end"):
        """The statements sent on behalf of a node."""
        queries = (event.data for event in self.events if event.info.name == "SQLQuery")
        return [query.sql for query in queries if node in query.node_info.unique_id]


class DbtProject(Workspace):
    def dbt(self, *arguments, succeeds=True, at_start=None):
        """Run plain dbt here, with warnings as errors. `at_start` is given the invocation's id."""
        from dbt.cli.main import dbtRunner

        events = []

        def listen(event):
            events.append(event)
            if at_start and event.info.name == "MainReportVersion":
                at_start(event.info.invocation_id)

        options = ["--warn-error-options", WARNINGS, "--log-level-file", "none", "--quiet"]
        with chdir(self.folder), releasing_duckdb():
            outcome = dbtRunner(callbacks=[listen]).invoke([*map(str, arguments), *options])
        statuses = {
            result.node.unique_id: str(result.status)
            for result in getattr(outcome.result, "results", [])
            if hasattr(result, "node") and result.node.resource_type != "operation"
        }
        invocation = Invocation(events[-1].info.invocation_id, events, statuses)
        assert not outcome.exception, outcome.exception
        assert outcome.success == succeeds, "\n".join(invocation.said(""))
        return invocation

    def use_targets(self, **outputs):
        """The first is the default."""
        profile = {"target": next(iter(outputs)), "outputs": outputs}
        self.write("profiles.yml", yaml.safe_dump({"shop": profile}))

    def change_project(self, **keys):
        project = yaml.safe_load((HOST / "dbt_project.yml").read_text())
        for key, value in keys.items():
            project[key] = project.get(key, {}) | value
        self.write("dbt_project.yml", yaml.safe_dump(project))

    def copy(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return DbtProject(folder)


def copy_package(folder):
    for name in PACKAGE_FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (PROJECT_DIR / name).is_dir() else shutil.copy
        copy(PROJECT_DIR / name, folder / name)
    return DbtProject(folder)


def install_host(folder):
    repository = copy_package(folder / "bq-ledger").folder
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ("init", "add .", "commit --no-gpg-sign -m Release", "branch release"):
        subprocess.run(
            ["git", *identity, *command.split()], cwd=repository, check=True, capture_output=True
        )
    host = DbtProject(shutil.copytree(HOST, folder / "shop"))
    host.write("packages.yml", {"packages": [{"git": repository.as_uri(), "revision": "release"}]})
    host.use_targets(prod=DUCKDB, dev=DUCKDB)
    host.dbt("deps")
    return host
