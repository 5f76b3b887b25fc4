"""Find the warehouse in a dbt profile, without the seconds that starting dbt takes."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from runner.errors import BadInput

DEFAULT_PROFILE = "bq_ledger"
DEFAULT_DATABASE = Path("ledger.duckdb")


@dataclass(frozen=True)
class Target:
    """One output of a profile. `profiles_dir` is None for a DuckDB file that no profile names."""

    name: str
    output: dict[str, Any]
    profile: str = DEFAULT_PROFILE
    profiles_dir: Path | None = None

    @property
    def is_new_file(self) -> bool:
        path = self.output.get("path")
        return path is not None and not Path(path).expanduser().exists()

    @property
    def schema(self) -> str:
        return str(self.output.get("dataset") or self.output.get("schema") or "main")


def find_target(
    profile: str | None, profiles_dir: Path | None, target: str | None, database: Path | None
) -> Target:
    asked_for_profile = bool(profile or profiles_dir or target)
    if database and asked_for_profile:
        raise BadInput("--db names the warehouse itself: drop --profile, --profiles-dir, --target")
    path = _profiles_file(profiles_dir)
    name = profile or DEFAULT_PROFILE
    profiles = _read_profiles(path) if path.is_file() and not database else {}
    if name not in profiles:
        if asked_for_profile:
            raise BadInput(f"no profile `{name}` in {path}: see profiles.example.yml")
        return Target("local", {"type": "duckdb", "path": str(database or DEFAULT_DATABASE)})
    declared = profiles[name] if isinstance(profiles[name], dict) else {}
    outputs = _outputs(declared)
    target = target or os.environ.get("DBT_TARGET") or _render(declared.get("target", "default"))
    if str(target) not in outputs:
        known = ", ".join(outputs) or "none under `outputs:`"
        raise BadInput(f"{path}: profile `{name}` has no target `{target}`: it has {known}")
    output = _render(outputs[str(target)])
    if not isinstance(output.get("path", ""), str):
        raise BadInput(f"{path}: the `path` of target `{target}` is not a file's name")
    return Target(str(target), output, name, path.parent)


def bigquery_sibling(target: Target, name: str | None) -> dict[str, Any] | None:
    """The named BigQuery output of the target's profile, or else its first."""
    path = _profiles_file(target.profiles_dir)
    declared = _read_profiles(path).get(target.profile) if path.is_file() else None
    for found, output in _outputs(declared).items():
        if output.get("type") == "bigquery" and name in (None, found):
            return dict(_render(output))
    if name:
        raise BadInput(
            f"source_target: {path} has no BigQuery target `{name}` in `{target.profile}`"
        )
    return None


def _outputs(profile: Any) -> dict[str, dict[str, Any]]:
    outputs = profile.get("outputs") if isinstance(profile, dict) else None
    named = outputs.items() if isinstance(outputs, dict) else ()
    return {str(name): output for name, output in named if isinstance(output, dict)}


def _profiles_file(folder: Path | None) -> Path:
    """dbt's own order of places."""
    if chosen := folder or os.environ.get("DBT_PROFILES_DIR"):
        return Path(chosen, "profiles.yml")
    here = Path("profiles.yml")
    return here if here.is_file() else Path.home() / ".dbt" / "profiles.yml"


def _read_profiles(path: Path) -> dict[str, Any]:
    try:
        profiles = yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold a credential.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise BadInput(f"{path}: not valid YAML{where}") from None
    if not isinstance(profiles, dict):
        raise BadInput(f"{path}: expected profile names at the top level")
    return profiles


def _render(value: Any, name: str = "target") -> Any:
    if isinstance(value, dict):
        return {key: _render(item, key) for key, item in value.items()}
    if not isinstance(value, str) or "{" not in value:
        return value
    from dbt_common.clients.jinja import get_template, render_template
    from dbt_common.exceptions import DbtRuntimeError

    context = {"env_var": _env_var}
    try:
        return render_template(get_template(value, context, native=True), context)
    except (DbtRuntimeError, TypeError):
        raise BadInput(f"the profile's `{name}` is not Jinja that can be rendered") from None


def _env_var(name: str, default: str | None = None) -> str:
    value = os.environ.get(name, default)
    if value is None:
        raise BadInput(f"the profile needs the environment variable {name}")
    return value
