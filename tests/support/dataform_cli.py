"""Compile a project with Google's Dataform CLI, which npm installs once into the user's cache."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from runner.migrate.dataform import CORE_VERSION

CLI_VERSION = "3.0.69"
_HOME = Path(
    os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache",
    "bq-ledger",
    f"dataform-{CLI_VERSION}-{CORE_VERSION}",
)
_NPM_SETTINGS = {
    "npm_config_cache": str(_HOME / "npm"),
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_ignore_scripts": "true",
    "npm_config_update_notifier": "false",
}


def _run(*command, **settings):
    environment = os.environ | _NPM_SETTINGS | settings
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def compile_project(folder):
    """The compiled graph. The CLI fetches the project's core version from npm's cache, offline."""
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the Dataform CLI needs node and npm"
        )
    if not (installed := _HOME / "installed").exists():
        packages = f"@dataform/cli@{CLI_VERSION}", f"@dataform/core@{CORE_VERSION}"
        _run("npm", "install", "--no-package-lock", "--prefix", _HOME, *packages)
        installed.touch()
    cli = _HOME / "node_modules/@dataform/cli/bundle.js"
    arguments = "compile", folder, "--json", "--timeout=5m"
    return json.loads(_run("node", cli, *arguments, npm_config_offline="true"))
