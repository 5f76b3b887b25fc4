"""Who a change would break."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from runner.catalog.column_use import TableUse, table_uses
from runner.catalog.syntax import NotUnderstood
from runner.checks.artifacts import Node
from runner.checks.changes import Change
from runner.checks.node_sql import UNRENDERED, sql_of
from runner.checks.production import Production, Read
from runner.checks.revision import Revision, bare_name, reachable

_SEE_THROUGH = ("view", "materialized_view", "ephemeral")
_DOUBTS = {
    "no_text": "may read: no query text",
    "pending": "may read: query not parsed yet",
    "unparseable": "may read: query cannot be parsed",
}


@dataclass(frozen=True)
class Consumer:
    name: str
    account: str | None
    team: str
    use: str
    read_count: int
    last_read_time: datetime


class Impact:
    def __init__(self, revision: Revision, production: Production, changes: Sequence[Change]):
        self._revision, self._production = revision, production
        self._new_uses = cache(self._parse_new_sql)
        self._managed = {
            name
            for node in revision.old.values()
            if node.builds_table
            for name in self._names(node.id)
        }
        related = {
            other
            for node_id in {change.node_id for change in changes}
            for other in self._views_over(node_id) | self._tables_behind(node_id)
        }
        self._reads = production.reads_of({name for node in related for name in self._names(node)})

    def consumers(self, change: Change) -> list[Consumer]:
        exposed = self._exposed_views(change)
        found = defaultdict(list)
        by_time = sorted(self._reads_of(change.node_id), key=lambda read: read.last_read_time)
        last_day = {read.node_id: read.last_read_time - timedelta(days=1) for read in by_time}
        for read, use in self._uses(change, exposed):
            # What a node ran before its last day is outdated if its present SQL agrees.
            is_old = read.last_read_time < last_day.get(read.node_id, read.last_read_time)
            if not self._is_spared(read.node_id, change, exposed, is_old):
                name = read.node_id or read.user_email or "unattributed"
                found[name, read.team].append((read, use))
        consumers = [_consumer(name, team, uses) for (name, team), uses in found.items()]
        return sorted(consumers, key=lambda one: (one.use != "reads", -one.read_count, one.name))

    def _uses(self, change: Change, exposed: set[str]) -> Iterator[tuple[Read, str]]:
        own_names = self._names(change.node_id)
        # The project's own views are cleared if they do not lead here, or are put right.
        cleared = self._managed - {name for view in exposed for name in self._names(view)}
        for read in self._reads_of(change.node_id):
            views = read.views().difference(own_names)
            if read.read_path == "direct" and (use := _use_of(read.use(), change)):
                yield read, use
            elif read.parse_status != "parsed" and (read.read_path != "through_view" or not views):
                yield read, _DOUBTS[read.parse_status] if _is_about_columns(change) else "reads"
            elif doubtful := views - cleared:
                yield read, _through(min(doubtful))
        # JOBS never lists the views in between.
        for view in exposed:
            for read in self._reads_of(view):
                yield read, _through(read.table_name)
        for table in self._tables_behind(change.node_id) - {change.node_id}:
            for read in self._reads_of(table):
                if read.read_path == "unknown" or read.views() - self._managed:
                    yield read, f"may read: reads {read.table_name}, perhaps through this view"

    def _is_spared(
        self, reader: str | None, change: Change, exposed: set[str], is_old: bool
    ) -> bool:
        revision = self._revision
        if reader is None or reader not in revision.new:
            return reader in revision.old or reader in self._production.retired
        node = revision.new[reader]
        if change.node_id in (reader, node.tested):
            return True
        if change.kind == "table_renamed" and change.node_id in node.parents:
            return True
        # A new type cannot be seen in the reader's SQL, so an edit to it is taken as the answer.
        if change.kind == "type_changed" and reader in revision.edited:
            return True
        may_be_fixed = reader in revision.altered or is_old
        return may_be_fixed and not self._still_uses(node, change, exposed)

    def _still_uses(self, node: Node, change: Change, exposed: set[str]) -> bool:
        if not exposed.isdisjoint(node.parents):
            return True
        table = self._revision.old[change.node_id].sql_name
        uses = self._new_uses(node.id)
        if uses is None:
            written = [node.source, *node.compiled]
            return change.node_id in node.parents or any(bare_name(table) in sql for sql in written)
        own = [use for name, use in uses if name == table or table.endswith(f".{name}")]
        if not own:
            return change.node_id in node.parents
        return any(_use_of(use, change) for use in own)

    def _parse_new_sql(self, node_id: str) -> list[tuple[str, TableUse]] | None:
        try:
            texts = set(sql_of(self._revision.new[node_id], self._revision.new))
            if any(UNRENDERED in sql for sql in texts):
                return None
            return [pair for sql in texts for pair in table_uses(sql).items()]
        except NotUnderstood:
            return None

    def _exposed_views(self, change: Change) -> set[str]:
        """The views and ephemeral models by which the change still reaches their readers."""
        first = [
            view
            for view in self._see_through_children(change.node_id)
            if not self._is_spared(view, change, set(), is_old=False)
        ]
        new = self._revision.new
        return reachable(
            first,
            lambda view: (
                child
                for child in self._see_through_children(view)
                if child in new and view in new[child].parents
            ),
        )

    def _see_through_children(self, node_id: str) -> list[str]:
        children = self._revision.old_children[node_id]
        return [
            each for each in children if self._revision.old[each].materialization in _SEE_THROUGH
        ]

    def _views_over(self, node_id: str) -> set[str]:
        return reachable([node_id], self._see_through_children)

    def _tables_behind(self, node_id: str) -> set[str]:
        old = self._revision.old

        def parents(view: str) -> list[str]:
            is_view = old[view].materialization in _SEE_THROUGH
            return [parent for parent in old[view].parents if is_view and parent in old]

        return {each for each in reachable([node_id], parents) if not parents(each)}

    def _names(self, node_id: str) -> list[str]:
        return self._production.names_of(node_id)

    def _reads_of(self, node_id: str) -> list[Read]:
        return [read for name in self._names(node_id) for read in self._reads[name]]


def _is_about_columns(change: Change) -> bool:
    return not change.kind.startswith("table_")


def _through(view: str) -> str:
    return f"may read: through {'a view' if view == 'unknown' else view}"


def _use_of(use: TableUse, change: Change) -> str | None:
    if not _is_about_columns(change):
        return "reads"

    def is_affected(path: str) -> bool:
        if change.column is None:
            # Pseudo-columns, such as _partitiontime, are in no select list.
            is_pseudo = path.startswith(("_partition", "_table_suffix", "_file_name"))
            return not is_pseudo and path.partition(".")[0] not in change.accounted_for
        return f"{path}.".startswith(f"{change.column}.") or change.column.startswith(f"{path}.")

    if any(map(is_affected, use.columns)):
        return "reads"
    if any(map(is_affected, use.possible_columns)):
        return "may read: unqualified column"
    return "may read: select *" if use.selects_all else None


def _consumer(name: str, team: str, uses: Sequence[tuple[Read, str]]) -> Consumer:
    # One job shows up under a view and under each table behind it.
    jobs: Mapping[object, Read] = {(read.query_key, read.user_email): read for read, _ in uses}
    last = max(jobs.values(), key=lambda read: (read.last_read_time, read.user_email or ""))
    return Consumer(
        name=name,
        account=last.user_email,
        team=team,
        use=min((use for _, use in uses), key=lambda use: (use != "reads", use)),
        read_count=sum(read.read_count for read in jobs.values()),
        last_read_time=last.last_read_time,
    )
