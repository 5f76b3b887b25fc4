"""Write a plan as Dataform actions."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

from runner.errors import BadInput
from runner.migrate.folder import (
    Files,
    Names,
    already_built,
    as_yaml,
    files_under,
    read_code,
    read_mapping,
)
from runner.migrate.plan import Plan, Sql, TableName, View

CORE_VERSION = "3.0.62"

_SETTINGS = Path("workflow_settings.yaml")
_OLD_SETTINGS = Path("dataform.json")
_DEFINITIONS = Path("definitions")
_COMMENT_OR_QUOTE = re.compile(
    r"(?:--|#)[^\n]*|/\*.*?\*/|('''|\"\"\"|['\"`])(?:\\.|.)*?\1", re.DOTALL
)
# What SQLX misreads, by how the comment or quote opens. It knows no # comments or backticks.
_MISREAD = (
    (("--", "/*"), re.compile(r"\\|^---\s*\Z|[\u2028\u2029]")),
    (("#", "`"), re.compile(r"""['"{}]|--|/\*""")),
    (("'''", '"""'), re.compile(r"""\$\{|\\['"]""")),
    (("'", '"'), re.compile(r"\$\{")),
)


def dataform_files(plan: Plan, location: str | None) -> Files:
    if untouched := plan.write.columns_not_updated:
        raise BadInput(
            f"cannot migrate a MERGE that inserts but never updates {', '.join(untouched)}: "
            "Dataform updates every column. dbt can leave some out: use --to dbt"
        )
    paths = files_under([str(_DEFINITIONS)], ".sqlx", ".js")
    code = {path: read_code(path) for path in paths}
    defined = _defined_tables(code)
    _refuse_clashes(plan, defined, code)
    names = Names([path.stem for path in paths] + [table.table for table in defined])
    output = names.take_for(plan.destination)
    files: Files = {}
    if not _SETTINGS.exists() and not _OLD_SETTINGS.exists():
        files[_SETTINGS] = _settings(plan, location)
    for source in plan.sources:
        if source not in defined:
            path = _DEFINITIONS / "sources" / f"{names.take_for(source)}.sqlx"
            files[path] = _config_block({"type": "declaration", **_target(source)})

    views = {view: names.take(f"{output}__{view.label}") for view in plan.views}

    def reference(to: TableName | View) -> str:
        if isinstance(to, View):
            return f"${{ref({_js(views[to])})}}"
        return "${self()}" if to == plan.destination else f"${{ref({', '.join(map(_js, to))})}}"

    def body(sql: Sql) -> str:
        pieces = (_as_text(piece) if isinstance(piece, str) else reference(piece) for piece in sql)
        return "\n" + "".join(pieces).strip() + "\n"

    for view, name in views.items():
        config = {"type": "view", **_target(plan.view_table(name)), "tags": [output]}
        files[_DEFINITIONS / "intermediate" / f"{name}.sqlx"] = _config_block(config) + body(
            view.sql
        )
    functions = f"\npre_operations {{\n{_as_text(plan.functions)}\n}}\n" if plan.functions else ""
    files[_DEFINITIONS / "output" / f"{output}.sqlx"] = (
        _config_block(_output_config(plan, output)) + functions + body(plan.sql)
    )
    return files


def _settings(plan: Plan, location: str | None) -> str:
    settings = {
        "defaultProject": plan.destination.project,
        "defaultDataset": plan.destination.dataset,
        "defaultLocation": location,
        "dataformCoreVersion": CORE_VERSION,
    }
    return as_yaml({key: value for key, value in settings.items() if value})


def _defined_tables(code: dict[Path, str]) -> dict[TableName, Path]:
    """The tables that config blocks and declare() calls name in plain strings."""
    settings = read_mapping(_OLD_SETTINGS) | read_mapping(_SETTINGS)
    project = settings.get("defaultProject") or settings.get("defaultDatabase") or ""
    dataset = settings.get("defaultDataset") or settings.get("defaultSchema") or ""
    defined = {}
    for path, content in code.items():
        opening = r"\bconfig \{" if path.suffix == ".sqlx" else r"\bdeclare\(\s*\{"
        for block in re.split(opening, content)[1:]:
            keys = _top_level_strings(block)
            table = TableName(
                keys.get("database") or keys.get("project") or project,
                keys.get("schema") or keys.get("dataset") or dataset,
                keys.get("name", path.stem),
            )
            defined[table] = path
    return defined


def _top_level_strings(block: str) -> dict[str, str]:
    """Of an object whose opening brace is already read."""
    keys, depth = {}, 0
    part = r"""//.*|["']?(\w+)["']?\s*:\s*(["'`])((?:\\.|(?!\2)[^\\])*)\2|[{}]"""
    for found in re.finditer(part, block):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth < 0:
            break
        if found[1] and not depth:
            keys[found[1]] = found[3]
    return keys


def _refuse_clashes(plan: Plan, defined: dict[TableName, Path], code: dict[Path, str]) -> None:
    if path := defined.get(plan.destination):
        if re.search(r"""["']declaration["']|\bdeclare\(""", code[path]):
            raise BadInput(
                f"{path} declares {plan.destination} as a source, and Dataform cannot also build "
                "it: remove the declaration and migrate again. Its readers need no change"
            )
        raise already_built(plan.destination, path)
    names_in_use = {table.table for table in defined}
    for table in {plan.destination, *plan.sources} - defined.keys():
        short = re.compile(rf"""\bref\(\s*["']{re.escape(table.table)}["']\s*\)""")
        for path, content in code.items() if table.table in names_in_use else ():
            if found := short.search(content):
                raise BadInput(
                    f"{path}: {found[0]} would become ambiguous beside {table}: "
                    "add its dataset, as in ref(dataset, name), and migrate again"
                )


def _target(table: TableName) -> dict[str, str]:
    return {"database": table.project, "schema": table.dataset, "name": table.table}


def _output_config(plan: Plan, tag: str) -> dict[str, Any]:
    layout, options = plan.layout, plan.layout.options
    key = {"kms_key_name": json.dumps(options["kms_key_name"])} if "kms_key_name" in options else {}
    return {
        "type": "incremental" if plan.write.incremental else "table",
        **_target(plan.destination),
        "description": options.get("description"),
        "tags": [tag],
        # The rows of earlier runs cannot be rebuilt, so a full refresh must not drop them.
        "protected": plan.write.incremental,
        "uniqueKey": list(plan.write.unique_key),
        "bigquery": _without_empty(
            {
                "partitionBy": layout.partition and layout.partition.sql,
                "clusterBy": list(layout.cluster_by),
                "partitionExpirationDays": options.get("partition_expiration_days"),
                "requirePartitionFilter": options.get("require_partition_filter"),
                "labels": options.get("labels"),
                "additionalOptions": key | layout.other_options,
            }
        ),
    }


def _without_empty(config: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if value}


def _config_block(config: dict[str, Any]) -> str:
    return f"config {_js(_without_empty(config))}\n"


def _js(value: Any) -> str:
    if isinstance(value, dict):
        lines = (f"{key if key.isidentifier() else _js(key)}: {_js(v)}" for key, v in value.items())
        return "{\n" + textwrap.indent(",\n".join(lines), "  ") + "\n}"
    written = json.dumps(value)
    if isinstance(value, str) and re.search(r"[^ -~]", value):
        # SQLX reads a string that has an escape such as \n as code, so hide what looks like it.
        characters = (f"\\u{ord(c):04x}" if c in "{}`'\"/" else json.dumps(c)[1:-1] for c in value)
        return f'"{"".join(characters)}"'
    return written


def _as_text(sql: str) -> str:
    """Put each comment or quote that SQLX would misread into JavaScript strings, a line each."""

    def escape(found: re.Match[str]) -> str:
        misread = next(pattern for opens, pattern in _MISREAD if found[0].startswith(opens))
        if not misread.search(found[0]):
            return found[0]
        lines = (re.sub(r'["\\]', r"\\\g<0>", line) for line in found[0].split("\n"))
        return "\n".join(f'${{"{line}"}}' for line in lines)

    return _COMMENT_OR_QUOTE.sub(escape, sql)
