"""Write a plan as dbt sources and models."""

import re
from pathlib import Path
from typing import Any

from runner.console import warn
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
from runner.migrate.plan import Partition, Plan, Sql, TableName, View

_PROJECT_FILE = Path("dbt_project.yml")
_NEW_PROJECT = {"name": "scheduled_queries", "version": "1.0.0", "profile": "scheduled_queries"}
_EXACT_NAME = "exact_name"
_IS_MIGRATED = f'node and node.config.meta and node.config.meta.get("{_EXACT_NAME}")'
_SCHEMA_MACRO = f"""\
{{# A migrated query keeps its dataset. Any other model gets dbt's usual <target>_<schema>. #}}
{{% macro generate_schema_name(custom_schema_name, node) -%}}
    {{%- if {_IS_MIGRATED} -%}}
        {{{{ custom_schema_name }}}}
    {{%- else -%}}
        {{{{ dbt.default__generate_schema_name(custom_schema_name, node) }}}}
    {{%- endif -%}}
{{%- endmacro %}}
"""
_HOURS_FROM_NOW = re.compile(
    r"TIMESTAMP_ADD\(\s*CURRENT_TIMESTAMP\(\),\s*INTERVAL\s+(\d+)\s+(?:HOUR|(DAY))\s*\)", re.I
)


def dbt_files(plan: Plan) -> Files:
    if plan.destination in plan.sql and not plan.write.incremental:
        raise BadInput(
            "cannot migrate a query that replaces the table it reads: dbt may drop the table "
            "before it runs the query. Dataform does not: use --to dataform"
        )
    project = read_mapping(_PROJECT_FILE)

    def folders(kind: str) -> list[str]:
        return list(project.get(f"{kind}-paths") or [f"{kind}s"])

    root = Path(folders("model")[0])
    nodes = files_under(
        folders("model") + folders("seed") + folders("snapshot"), ".sql", ".py", ".csv"
    )
    properties = files_under(folders("model"), ".yml", ".yaml")
    models, sources = _migrated_models(nodes), _declared_sources(properties)
    if path := models.get(plan.destination):
        raise already_built(plan.destination, path)
    files: Files = {} if _PROJECT_FILE.exists() else {_PROJECT_FILE: as_yaml(_NEW_PROJECT)}
    files |= _naming_macro(folders("macro"))

    names = Names(path.stem for path in nodes)
    output = names.take_for(plan.destination)
    if plan.destination in sources:
        old = f"source{sources[plan.destination]}"
        warn(f"replace {old} with ref({output!r}) in its readers, so that they run after it")
    source_files = Names(path.stem for path in properties)
    for table in plan.sources:
        if table not in models and table not in sources:
            in_group = Names(known for group, known in sources.values() if group == table.dataset)
            sources[table] = (table.dataset, in_group.take_for(table))
            path = root / "sources" / f"{source_files.take_for(table)}.yml"
            files[path] = _source(table, sources[table][1])

    views = {view: names.take(f"{output}__{view.label}") for view in plan.views}

    def reference(to: TableName | View) -> str:
        if isinstance(to, View):
            return f"ref({views[to]!r})"
        if to == plan.destination:
            return "this"
        return f"ref({models[to].stem!r})" if to in models else f"source{sources[to]}"

    def body(sql: Sql) -> str:
        pieces = (_as_text(p) if isinstance(p, str) else f"{{{{ {reference(p)} }}}}" for p in sql)
        return "\n" + "".join(pieces).strip() + "\n"

    for view, name in views.items():
        config = _config_block("view", plan.view_table(name), output, {})
        files[root / "intermediate" / f"{name}.sql"] = config + body(view.sql)
    if description := plan.layout.options.get("description"):
        described = {"name": output, "description": _as_text(description)}
        files[root / "output" / f"{output}.yml"] = as_yaml({"version": 2, "models": [described]})
    kind = "incremental" if plan.write.incremental else "table"
    header = _config_block(kind, plan.destination, output, _output_config(plan))
    if plan.functions:
        functions = _as_text(plan.functions)
        header += f"\n{{% call set_sql_header(config) %}}\n{functions}\n{{% endcall %}}\n"
    files[root / "output" / f"{output}.sql"] = header + body(plan.sql)
    return files


def _naming_macro(folders: list[str]) -> Files:
    """By default dbt would build dataset `reports` as `<target>_reports`."""
    overridden = set()
    for path in files_under(folders, ".sql"):
        code = read_code(path)
        for part, argument in re.findall(
            r"macro\s+generate_(schema|database|alias)_name\s*\(\s*(\w+)", code
        ):
            overridden.add(part)
            if _EXACT_NAME not in code:
                raise BadInput(
                    f"{path} chooses each model's {part}, so the destination might move. "
                    "Start that macro with this line and migrate again:\n"
                    f"{{% if {_IS_MIGRATED} %}}{{{{ return({argument}) }}}}{{% endif %}}"
                )
    if "schema" in overridden:
        return {}
    return {Path(folders[0], "generate_schema_name.sql"): _SCHEMA_MACRO}


def _migrated_models(paths: list[Path]) -> dict[TableName, Path]:
    """Only for these is the table known without running dbt."""
    models = {}
    for path in paths:
        if path.suffix == ".sql" and _EXACT_NAME in (code := read_code(path)):
            found = re.findall(r"""\b(database|schema|alias)\s*=\s*["'](.*?)["']""", code)
            config = dict(reversed(found))
            if len(config) == len(TableName._fields):
                models[TableName(config["database"], config["schema"], config["alias"])] = path
    return models


def _declared_sources(paths: list[Path]) -> dict[TableName, tuple[str, str]]:
    sources = {}
    for path in paths:
        try:
            for source in read_mapping(path).get("sources") or ():
                project = source.get("database") or source.get("project") or ""
                dataset = source.get("schema") or source.get("dataset") or source["name"]
                for table in source.get("tables") or ():
                    name = TableName(project, dataset, table.get("identifier") or table["name"])
                    sources[name] = (source["name"], table["name"])
        except (AttributeError, KeyError, TypeError) as error:
            raise BadInput(f"{path}: `sources` is not a list of named sources") from error
    return sources


def _source(table: TableName, name: str) -> str:
    entry = {"name": name} | ({} if name == table.table else {"identifier": table.table})
    source = {"name": table.dataset, "database": table.project, "tables": [entry]}
    return as_yaml({"version": 2, "sources": [source]})


def _output_config(plan: Plan) -> dict[str, Any]:
    write, layout = plan.write, plan.layout
    options = dict(layout.options)
    config = {
        "incremental_strategy": write.incremental and "merge",  # with no key, it only inserts
        "unique_key": list(write.unique_key),
        "merge_exclude_columns": list(write.columns_not_updated),
        "partition_by": layout.partition and _partition_by(layout.partition),
        "cluster_by": list(layout.cluster_by),
        "persist_docs": options.pop("description", None) and {"relation": True},
        **options,
    }
    for name, sql in layout.other_options.items():
        lifetime = name == "expiration_timestamp" and _HOURS_FROM_NOW.fullmatch(sql)
        if not lifetime:
            raise BadInput(
                f"cannot migrate the table option {name} = {sql}: dbt has no config for it. "
                "Drop it, or use --to dataform"
            )
        config["hours_to_expiration"] = int(lifetime[1]) * (24 if lifetime[2] else 1)
    # The rows of earlier runs cannot be rebuilt, so a full refresh must not drop them.
    protection = {"full_refresh": False} if write.incremental else {}
    return protection | {key: value for key, value in config.items() if value}


def _partition_by(partition: Partition) -> dict[str, Any]:
    column = {"field": partition.column, "data_type": partition.data_type}
    if partition.bounds:
        bounds = dict(zip(("start", "end", "interval"), partition.bounds, strict=True))
        return {**column, "range": bounds}
    return {**column, "granularity": partition.granularity}


def _config_block(kind: str, table: TableName, tag: str, more: dict[str, Any]) -> str:
    config = {
        "materialized": kind,
        "database": table.project,
        "schema": table.dataset,
        "alias": table.table,
        "meta": {_EXACT_NAME: True},
        "tags": [tag],
        **more,
    }
    lines = "".join(f"    {key}={value!r},\n" for key, value in config.items())
    return f"{{{{ config(\n{lines}) }}}}\n"


def _as_text(sql: str) -> str:
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", sql)
