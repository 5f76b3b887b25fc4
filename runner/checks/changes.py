"""What a revision takes away or alters in the tables that it builds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from runner.checks.columns import Column, ColumnFinder, Columns, Fields, declared_fields
from runner.checks.revision import Revision, bare_name

Kind = Literal["table_dropped", "table_renamed", "column_dropped", "type_changed", "unknown"]


@dataclass(frozen=True)
class Change:
    node_id: str
    kind: Kind
    detail: str
    column: str | None = None
    # Where the columns that go are unknown: those that are accounted for.
    accounted_for: frozenset[str] = frozenset()


# A node's columns and their types in production, as far as the ledger knows them.
LedgerColumns = Callable[[str], Mapping[str, str | None]]


def find_changes(revision: Revision, ledger_columns: LedgerColumns) -> list[Change]:
    finders = ColumnFinder(revision.old), ColumnFinder(revision.new)
    changes = []
    pending = []
    for node_id, old in revision.old.items():
        new = revision.new.get(node_id)
        if old.builds_table and not (new and new.table):
            changes.append(Change(node_id, "table_dropped", "the table is no longer built"))
        elif node_id in revision.renamed:
            changes.append(Change(node_id, "table_renamed", _renaming(revision, node_id)))
        if new and (
            node_id in revision.altered
            or (old.documented, old.declares_all) != (new.documented, new.declares_all)
        ):
            pending.append(node_id)

    seen = set(pending)
    while pending:
        old, new = revision.old[node_id := pending.pop()], revision.new[node_id]
        if {old.kind, new.kind} & {"source", "test"}:
            continue
        before, after = finders[0].of(old), finders[1].of(new)
        if old.table and new.table and node_id not in revision.renamed:
            changes += _Comparison(revision, node_id, before, after, ledger_columns).changes()
        if _reaches_children(before, after):
            children = (set(revision.new_children[node_id]) & revision.old.keys()) - seen
            seen |= children
            pending += children
    return sorted(changes, key=lambda change: (change.node_id, change.column or ""))


def _reaches_children(before: Columns, after: Columns) -> bool:
    """A `*` downstream loses what a node loses, and a column passed on takes its new type."""
    return before.stars != after.stars or any(
        path not in after.fields or after.fields[path].type not in (None, column.type)
        for path, column in before.fields.items()
    )


def _renaming(revision: Revision, node_id: str) -> str:
    name = bare_name(revision.renamed[node_id])
    is_moved = name == bare_name(revision.old[node_id].table)
    return "the table moves to another dataset" if is_moved else f"the table is renamed to {name}"


class _Comparison:
    def __init__(
        self,
        revision: Revision,
        node_id: str,
        before: Columns,
        after: Columns,
        ledger_columns: LedgerColumns,
    ) -> None:
        self._id = node_id
        self._old, self._new = revision.old[node_id], revision.new[node_id]
        self._before, self._after = before, after
        self._is_altered = node_id in revision.altered
        self._ledger_columns = ledger_columns

    def changes(self) -> Iterator[Change]:
        before, after = self._before, self._after
        was_documented, is_documented = (
            declared_fields(node.documented) for node in (self._old, self._new)
        )
        has_code = self._new.source or self._new.compiled
        if not self._is_altered and has_code and self._old.declares_all != self._new.declares_all:
            return  # The same SQL gains or loses a contract.

        old, new = dict(before.fields), dict(after.fields)
        lost_stars = before.stars.keys() - after.stars.keys()
        is_open = bool(lost_stars or (before.obstacle and self._is_altered))
        in_ledger = declared_fields(self._ledger_columns(self._id)) if self._is_altered else {}
        if is_open:
            old = in_ledger | was_documented | old
        for table in before.stars.keys() & after.stars.keys():
            old = dict.fromkeys(after.stars[table] - before.stars[table], Column()) | old
        # A struct that was passed on whole had the fields that production has.
        whole = old.keys() - {path.partition(".")[0] for path in old if "." in path}
        old = {path: in_ledger[path] for path in in_ledger if path.partition(".")[0] in whole} | old

        if after.obstacle and self._is_altered:
            yield Change(self._id, "unknown", f"its columns cannot be known: {after.obstacle}")
        elif after.obstacle and not has_code:
            for path in was_documented.keys() - is_documented.keys():
                detail = f"{path} is no longer documented, and {after.obstacle}"
                yield Change(self._id, "unknown", detail, path)
        elif not after.obstacle:
            yield from self._missing(old, new)
            if is_open:
                cause = before.obstacle or f"it selected * from {min(lost_stars)}"
                detail = f"its earlier columns cannot all be known: {cause}"
                yield Change(self._id, "unknown", detail, accounted_for=frozenset(old | new))
        yield from self._retyped(_with_types(old, was_documented), is_documented, in_ledger)

    def _missing(self, old: Fields, new: Fields) -> Iterator[Change]:
        added = [path for path in new if path not in old]
        missing = [
            path
            for path in old
            if path not in new and ("." not in path or path.rpartition(".")[0] in new)
        ]
        for path in missing:
            parent = path.rpartition(".")[0]
            stars = [table for table, gone in self._after.stars.items() if path not in gone]
            if parent and not any(other.startswith(f"{parent}.") for other in new):
                # The ledger and the docs know fields that the SQL never spelled out.
                if path in self._before.fields:
                    detail = f"{path} may be gone: the fields of {parent} are not spelled out"
                    yield Change(self._id, "unknown", detail, path)
            elif parent or not stars:
                hint = f" (renamed to {added[0]}?)" if len(added) == len(missing) == 1 else ""
                yield Change(self._id, "column_dropped", f"{path} is dropped{hint}", path)
            elif old[path].origin not in stars:
                detail = f"{path} may be gone: the columns of {stars[0]} are not known"
                yield Change(self._id, "unknown", detail, path)

    def _retyped(self, old: Fields, is_documented: Fields, in_ledger: Fields) -> Iterator[Change]:
        for path, column in _with_types(self._after.fields, is_documented).items():
            if path not in old or not column.type:
                continue
            is_from_sql = self._after.fields.get(path, Column()).type and not self._new.declares_all
            was = old[path].type or in_ledger.get(path, Column()).type
            if was and was != column.type:
                detail = f"{path} changes from {was} to {column.type}"
                yield Change(self._id, "type_changed", detail, path)
            elif not was and is_from_sql and self._is_altered:
                detail = f"{path} becomes {column.type}, and its earlier type is not known"
                yield Change(self._id, "unknown", detail, path)


def _with_types(fields: Fields, documented: Fields) -> Fields:
    """Documented types count where the SQL does not tell."""
    return documented | {
        path: replace(column, type=column.type or documented.get(path, column).type)
        for path, column in fields.items()
    }
