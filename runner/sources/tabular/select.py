"""The query that turns a file's columns into a stored table's, however they are nested."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from runner.errors import BadInput
from runner.project import stored_tables
from runner.sources.tabular.kind import Kind, Records, Scalar, alternatives, in_words, plain_name
from runner.sources.tabular.values import literal, quoted, read_value, refuse

OPTION_FOR = {"project_id": "--project", "location": "--location"}


@dataclass(frozen=True)
class Layout:
    """What files must share to be read by one query."""

    kind: Kind
    # Each column's name and DuckDB type.
    columns: tuple[tuple[str, str], ...]
    # The fields with an `if_absent` that the file lacks.
    absent: frozenset[str] = frozenset()
    delimiter: str | None = None


@lru_cache(maxsize=64)
def typed_select(
    layout: Layout, project: str | None, location: str | None, saved_on: date | None = None
) -> str:
    """A query over `file_rows`, which has the layout's columns and `file_number`."""
    kind = layout.kind
    reader = _Reader(layout)
    fields = {name: reader.field(name) for name in kind.fields}
    facts = {
        "project_option": project,
        "location_option": location,
        "absent_fields": " ".join(sorted(layout.absent)),
        "saved_on": saved_on,
    }
    known = {
        name: "null::varchar" if fact is None else literal(str(fact))
        for name, fact in facts.items()
    }
    known["saved_on"] += "::date"
    defaults = {
        name: f"coalesce({quoted(name)}, {kind.fields[name].if_absent})" for name in layout.absent
    }
    given = {"project_id": project, "location": location}
    columns = {}
    for name in stored_tables()[kind.table].columns:
        if name in kind.derived or name in fields:
            columns[name] = kind.derived.get(name, f"completed.{quoted(name)}")
            if (option := given.get(name)) and not (name in fields and kind.fields[name].if_absent):
                columns[name] = f"coalesce({columns[name]}, {literal(option)})"
    checked = {name: f"derived.{quoted(name)}" for name in columns}
    if kind.in_every_row:
        # One expression, so that the first rule that a row breaks is the one named.
        name = next(iter(checked))
        breaks = (f"when not ({_holds(rule)}) then {_lacks(rule)}" for rule in kind.in_every_row)
        checked[name] = f"case {' '.join(breaks)} else {checked[name]} end"
    completed = {name: defaults.get(name, quoted(name)) for name in [*fields, *known]}
    parsed = ", ".join(["*", *(f"{sql} as {quoted(n)}" for n, sql in reader.parsed().items())])
    # A spreadsheet saves an empty row as a row of separators.
    filled = " or ".join(f"{quoted(name)} is not null" for name in reader.used)
    return f"""
        with parsed as (
            select {parsed} from file_rows
            {f"where {filled}" if layout.delimiter else ""}
        ),
        typed as (select {_list(fields | known)} from parsed),
        completed as (select {_list(completed)} from typed),
        derived as (select {_list(columns)} from completed where {kind.only_rows})
        select {_list(checked)} from derived"""


def _list(columns: Mapping[str, str]) -> str:
    return ", ".join(["file_number", *(f"{sql} as {quoted(n)}" for n, sql in columns.items())])


def _holds(rule: str) -> str:
    return " or ".join(
        " and ".join(f"derived.{quoted(name)} is not null" for name in option)
        for option in alternatives(rule)
    )


def _lacks(rule: str) -> str:
    fix = f": give it with {OPTION_FOR[rule]}" if rule in OPTION_FOR else ""
    return refuse(literal(f"a row has no {in_words(rule)}{fix}"))


class _Reader:
    """Finds each field among the columns. JSON text is parsed once, for all that lies in it."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._columns: dict[str, list[tuple[str, str]]] = {}
        for name, column_type in layout.columns:
            self._columns.setdefault(plain_name(name), []).append((name, column_type))
        self._shapes: dict[str, dict[str, Any]] = {}
        self.used: set[str] = set()

    def field(self, name: str) -> str:
        wanted = self._layout.kind.fields[name].type
        found = [sql for steps in self._layout.kind.paths[name] for sql in self._at(steps, wanted)]
        if found:
            return f"coalesce({', '.join(found)})"
        return self._read("null::varchar", duckdb.sqltype("varchar"), wanted, name)

    def parsed(self) -> dict[str, str]:
        return {
            f"parsed {name}": self._parse(quoted(name), shape, name)
            for name, shape in self._shapes.items()
        }

    def _at(self, steps: list[str], wanted: Scalar | Records) -> Iterator[str]:
        path = ".".join(steps)
        for member in wanted.members if isinstance(wanted, Records) else ():
            for name, _ in self._columns.get(plain_name(path + member), []):
                raise BadInput(
                    f"column {name} is a list spread over rows: export TO_JSON_STRING({path})"
                )
        for depth in range(len(steps), 0, -1):
            candidates = self._columns.get(plain_name("".join(steps[:depth])), [])
            if self._layout.delimiter and len(candidates) > 1:
                raise BadInput(f"column {candidates[0][0]} appears twice")
            for name, column_type in candidates:
                self.used.add(name)
                inner = steps[depth:]
                if inner and column_type == "VARCHAR":
                    yield self._in_text(name, inner, wanted, path)
                elif found := _descend(quoted(name), duckdb.sqltype(column_type), inner):
                    yield self._read(*found, wanted, path)

    def _in_text(self, column: str, steps: list[str], wanted: Scalar | Records, path: str) -> str:
        shape = self._shapes.setdefault(column, {})
        for step in steps:
            shape = shape.setdefault(step, {})
        value = ".".join(map(quoted, [f"parsed {column}", *steps]))
        return self._read(value, duckdb.sqltype("varchar"), wanted, path)

    def _read(self, value: str, source: DuckDBPyType, wanted: Scalar | Records, path: str) -> str:
        if not isinstance(wanted, Records):
            return read_value(value, source.id, wanted, path, self._layout.delimiter)
        if source.id == "list" and (item := _child(source, "child")[1]).id == "struct":
            items = value
        else:
            text = f"{value}::varchar" if source.id == "varchar" else f"to_json({value})::varchar"
            items = self._records_in_text(text, wanted, path)
            item = duckdb.struct_type(dict.fromkeys(wanted.members, duckdb.sqltype("varchar")))
        members = {}
        for member, member_type in wanted.members.items():
            sql, found = _descend("item", item, [member]) or ("null", duckdb.sqltype("varchar"))
            members[member] = read_value(sql, found.id, member_type, f"{path}.{member}", None)
        if wanted.is_keyed:
            first = next(iter(members))
            lacking = refuse(literal(f"column {path}: an item has no {first}"))
            members[first] = f"coalesce({members[first]}, {lacking})"
        packed = ", ".join(f"{quoted(name)} := {sql}" for name, sql in members.items())
        return f"""list_transform(
            {items}, lambda item: struct_pack({packed}))"""

    def _unwrapped(self, text: str, name: str) -> str:
        """The console's CSV wraps a nested value in an object that repeats the column's name."""
        if not self._layout.delimiter:
            return text
        wrapper = literal(rf'(?is)^\s*\{{\s*"\Q{name}\E"\s*:\s*([\[{{n].*)\}}\s*$')
        return f"regexp_replace({text}, {wrapper}, '\\1')"

    def _records_in_text(self, text: str, wanted: Records, path: str) -> str:
        text = self._unwrapped(text, path)
        shape = literal(json.dumps([dict.fromkeys(wanted.members, "VARCHAR")]))
        readings = [f"when starts_with(ltrim({text}), '[') then try(from_json({text}, {shape}))"]
        if list(wanted.members) == ["key", "value"]:
            as_map = f"""try(from_json({text}, '"MAP(VARCHAR, VARCHAR)"'))"""
            readings.append(f"when starts_with(ltrim({text}), '{{') then map_entries({as_map})")
        if wanted.plain:
            separator, pattern = map(literal, wanted.plain)
            readings.insert(
                0,
                f"""when not starts_with({text}, '[{{')
                    and not regexp_matches({text}, '[{{]|^\\s*\\[\\s*\\]') then list_transform(
                    regexp_split_to_array(translate({text}, '[]"', ''), {separator}),
                    lambda part: regexp_extract(trim(part), {pattern}, {list(wanted.members)}))""",
            )
        return f"""case when {text} is null or {text} in ('', ' ', '[]', 'null') then null
            else coalesce(case {" ".join(readings)} end, {_not_json(path)}) end"""

    def _parse(self, text: str, shape: dict[str, Any], name: str) -> str:
        text = self._unwrapped(text, name)
        parsed = f"try(from_json({text}, {literal(json.dumps(_with_leaves(shape)))}))"
        # A column that is also read whole, as `project.dataset.table` is, need not be JSON.
        whole = any(
            plain_name("".join(steps)) == plain_name(name)
            for paths in self._layout.kind.paths.values()
            for steps in paths
        )
        skipped = f"not contains({text}, '{{')" if whole else f"{text} in ('', ' ', 'null')"
        return f"""case when {text} is null or {skipped} then null
            else coalesce({parsed}, {_not_json(name)}) end"""


def _not_json(column: str) -> str:
    return refuse(literal(f"column {column} is not the JSON that TO_JSON_STRING({column}) gives"))


def _with_leaves(shape: dict[str, Any]) -> Any:
    return {step: _with_leaves(inner) for step, inner in shape.items()} or "VARCHAR"


def _child(parent: DuckDBPyType, step: str) -> tuple[str, DuckDBPyType]:
    for name, child in parent.children:
        if plain_name(name) == plain_name(step) and isinstance(child, DuckDBPyType):
            return name, child
    raise KeyError(step)


def _descend(value: str, source: DuckDBPyType, steps: list[str]) -> tuple[str, DuckDBPyType] | None:
    """Follow a path into a value that is not plain text. None when its struct has no such path."""
    for step in steps:
        if source.id != "struct":
            as_json = f"{value}::json" if source.id == "varchar" else f"to_json({value})"
            value, source = f"({as_json} ->> {literal(step)})", duckdb.sqltype("varchar")
            continue
        try:
            name, source = _child(source, step)
        except KeyError:
            return None
        value = f"struct_extract({value}, {literal(name)})"
    return value, source
