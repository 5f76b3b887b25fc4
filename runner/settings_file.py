"""Read `ledger.yml` with each value as it was typed, so that `010` and `no` stay text."""

from pathlib import Path
from typing import Any

import yaml

from runner.errors import BadInput

MAX_BYTES = 2**20
MAX_DEPTH = 20
_TOO_LARGE = "is larger than the limit of 1 MB, with its aliases written out"
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
_HINTS = {
    r"'\t'": "indent with spaces, not tabs",
    "alias": "put quotes around a value that begins with *",
}


class _TextLoader(yaml.SafeLoader):
    """Of YAML's guesses at a plain value's type, it keeps only null and the merge key."""


_TextLoader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in guesses if tag.endswith((":null", ":merge"))]
    for first, guesses in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


def read_settings_file(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(_TOO_LARGE)
        loader = _TextLoader(content)
        if (root := loader.get_single_node()) is None:
            return None
        _checked_size(root, 1, {})
        return loader.construct_document(root)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from error
    except RecursionError:
        raise BadInput(f"{path}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: cannot be read as YAML: {_cause(error)}") from None


def _checked_size(node: yaml.Node, depth: int, sizes: dict[yaml.Node, int]) -> int:
    """The node's length with its aliases written out. Raises ValueError past a limit."""
    if depth > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(node, yaml.ScalarNode):
        return 1 + len(node.value)
    if node not in sizes:
        children = node.value
        if isinstance(node, yaml.MappingNode):
            _refuse_repeated_keys(node)
            children = [part for pair in node.value for part in pair]
        sizes[node] = 1 + sum(_checked_size(child, depth + 1, sizes) for child in children)
    if sizes[node] > MAX_BYTES:
        raise ValueError(_TOO_LARGE)
    return sizes[node]


def _refuse_repeated_keys(mapping: yaml.MappingNode) -> None:
    """YAML keeps the last of them, and would drop the rest without a word."""
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            line = key.start_mark.line + 1
            if first := lines.get(key.value):
                raise ValueError(f"`{key.value}` is given twice, on lines {first} and {line}")
            lines[key.value] = line


def _cause(error: yaml.YAMLError) -> str:
    """The parser's own message quotes the line, which may hold a channel's secret."""
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return "it is not plain text in UTF-8"
    said = " ".join(filter(None, [error.context, error.problem]))
    hint = next((hint for sign, hint in _HINTS.items() if sign in said), error.problem)
    return f"line {error.problem_mark.line + 1}, column {error.problem_mark.column + 1}: {hint}"
