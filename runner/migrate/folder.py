"""The files to add to a project: named so that none clashes, and written all or not at all."""

import re
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any

import yaml

from runner.errors import BadInput, Failure
from runner.migrate.plan import TableName

Files = dict[Path, str]


class Names:
    """Hands out names that are free even where the file system ignores case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}

    def take(self, *choices: str) -> str:
        names = [re.sub(r"\W", "_", choice, flags=re.ASCII)[:120].lower() for choice in choices]
        numbered = (f"{names[-1]}_{number}" for number in count(2))
        name = next(name for name in chain(names, numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def take_for(self, table: TableName) -> str:
        name = table.table.rstrip("_*") or "all"
        return self.take(name, f"{table.dataset}_{name}")


def files_under(folders: Iterable[str], *suffixes: str) -> list[Path]:
    paths = (path for folder in folders for path in Path(folder).rglob("*"))
    return sorted(path for path in paths if path.suffix in suffixes and path.is_file())


def read_code(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) if path.exists() else None
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: cannot be read as YAML: {error}") from error
    return content if isinstance(content, dict) else {}


def as_yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


def already_built(destination: TableName, path: Path) -> BadInput:
    return BadInput(f"{path} already builds {destination}, and no file is ever overwritten")


def write_new(files: Files) -> None:
    for path in files:
        if path.exists() or path.is_symlink():
            raise BadInput(f"{path} exists already, and no file is ever overwritten")
        for folder in path.parents:
            if folder.is_file():
                raise BadInput(f"{folder} is a file, where a folder is needed")
    written = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                written.append(path)
                file.write(content)
    except OSError as error:
        for path in written:
            path.unlink()
        raise Failure(f"nothing was written: {error}") from error
