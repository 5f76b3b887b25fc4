"""The project in tests/host, with the package installed as users install it."""

import json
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
PACKAGE_FILES = ("dbt_project.yml", "profiles.example.yml", "macros", "models", "seeds", "tests/dbt")
# dbt ties a package's generic tests to a host's model of the same name, and warns that it did.
WARNINGS = "{error: all, silence: [PackageNodeDependsOnRootProjectNode]}"
DUCKDB = {"type": "duckdb", "path": "ledger.duckdb", "threads": 1}


@dataclass
class Invocation:
    id: str
    lines: list
    statuses: dict

    def said(self, start):
        return [line for line in self.lines if line.startswith(start)]


class DbtProject(Workspace):
    def dbt(self, *arguments, succeeds=True):
        """Run plain dbt in this process, with warnings as errors."""
        from dbt.cli.main import dbtRunner

        events = []
        with chdir(self.folder), releasing_duckdb():
            outcome = dbtRunner(callbacks=[events.append]).invoke(
                [*map(str, arguments), "--warn-error-options", WARNINGS, "--log-level-file", "none"]
            )
        lines = [event.info.msg for event in events if event.info.level != "debug"]
        assert not outcome.exception, outcome.exception
        assert outcome.success == succeeds, "\n".join(lines)
        results = getattr(outcome.result, "results", [])
        statuses = {
            result.node.unique_id: str(result.status)
            for result in results
            if result.node.resource_type != "operation"
        }
        return Invocation(events[-1].info.invocation_id, lines, statuses)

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

    def artifact(self, name):
        return json.loads((self.folder / "target" / name).read_text())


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
