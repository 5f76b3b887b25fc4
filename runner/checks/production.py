"""What the production ledger knows of the tables that a revision touches."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Any

import click

from runner.catalog.column_use import TableUse
from runner.catalog.shapes import PARSER_VERSION, first_recent_day, parse_new_shapes
from runner.checks.revision import Revision
from runner.console import warn
from runner.errors import Failure
from runner.ledger import Ledger
from runner.warehouses.base import Warehouse

COST_DAYS = 30
# BigQuery takes 10,000 parameters. A longer list is filtered here.
_MOST_PARAMETERS = 1000


@dataclass(frozen=True)
class Read:
    """A row of ledger_int_table_uses."""

    table_name: str
    query_shape: str | None
    query_key: str
    referenced_tables: str | None
    tool: str
    node_id: str | None
    user_email: str | None
    team: str
    parse_status: str
    read_path: str
    view_names: str | None
    column_names: str | None
    possible_column_names: str | None
    selects_all: bool
    read_count: int
    last_read_time: datetime

    def use(self) -> TableUse:
        named, possible = _items(self.column_names), _items(self.possible_column_names)
        return TableUse(set(named), set(possible), self.selects_all)

    def views(self) -> set[str]:
        return set(_items(self.view_names))


class Production:
    def __init__(self, ledger: Ledger, revision: Revision, days: int) -> None:
        self._ledger, self._revision, self.days = ledger, revision, days
        with ledger.reading() as warehouse:
            nodes = warehouse.rows(
                # An action known only from its runs is in no compilation, yet may be in daily use.
                "select node_id, table_name, not is_current and kind != 'unknown' as is_retired "
                f"from {warehouse.gold('nodes')} where tool = @tool",
                tool=revision.tool,
            )
            self._tables = {node["node_id"]: node["table_name"] for node in nodes}
            self.retired = {node["node_id"] for node in nodes if node["is_retired"]}
            self._read_costs(warehouse)
            self._read_dictionary(warehouse)

    def names_of(self, node_id: str) -> list[str]:
        """What production may call the node's table, the likeliest first. OLD may be a preview."""
        table = self._revision.old[node_id].table
        canonical = node_id if self._revision.tool == "dataform" else None
        names = list(dict.fromkeys(filter(None, [table, self._tables.get(node_id), canonical])))
        return names[::-1] if table else []

    def columns_of(self, node_id: str) -> dict[str, str | None]:
        return next(filter(None, map(self._columns.get, self.names_of(node_id))), {})

    def knows(self, node_id: str) -> bool:
        return any(name in self._columns for name in self.names_of(node_id))

    def reads_of(self, tables: Collection[str]) -> dict[str, list[Read]]:
        if not tables:
            return {}
        since = self._ledger.settings.now() - timedelta(days=self.days)
        with self._ledger.reading() as warehouse:
            schema = f"{warehouse.dataset}_internal"
            if not warehouse.exists(schema, "ledger_int_table_uses"):
                raise Failure("the ledger's consumers are not built yet: run `bq-ledger build`")
            condition, names = _one_of("table_name", tables)
            rows = warehouse.rows(
                f"select {', '.join(Read.__annotations__)} "
                f"from {warehouse.relation(schema, 'ledger_int_table_uses')} "
                f"where last_read_time >= timestamp '{since:%Y-%m-%d %H:%M:%S}' "
                f"and ({condition} or ends_with(table_name, '*'))",
                **names,
            )
        by_name = defaultdict(list)
        for read in self._with_late_parses([Read(**row) for row in rows]):
            by_name[read.table_name].append(read)
        wildcards = [name for name in by_name if name.endswith("*")]
        return {
            table: [
                read
                for name in [table, *(name for name in wildcards if table.startswith(name[:-1]))]
                for read in by_name.get(name, ())
            ]
            for table in tables
        }

    def _read_costs(self, warehouse: Warehouse) -> None:
        settings = self._ledger.settings
        today, recent, month = (
            first_recent_day(settings, days) for days in (1, self.days + 1, COST_DAYS)
        )
        rows = warehouse.rows(f"""
            select
                node_id,
                sum(case when billing_date >= date '{month}' then cost_usd end) as cost_usd,
                max(billing_date) as last_date
            from {warehouse.gold("daily_cost")}
            where billing_date between date '{min(recent, month)}' and date '{today}'
            group by node_id
        """)
        self.costs: dict[str, float | None] = {row["node_id"]: row["cost_usd"] for row in rows}
        self.has_recent_jobs = any(row["last_date"] >= recent for row in rows)

    def _read_dictionary(self, warehouse: Warehouse) -> None:
        revision = self._revision
        touched = (
            node_id
            for node_id, old in revision.old.items()
            if node_id in revision.altered
            or node_id not in revision.new
            or node_id in revision.renamed
            or old.documented != revision.new[node_id].documented
        )
        condition, names = _one_of("table_name", {n for i in touched for n in self.names_of(i)})
        self._columns: dict[str, dict[str, str | None]] = defaultdict(dict)
        for row in warehouse.rows(
            "select table_name, lower(column_name) as path, data_type "
            f"from {warehouse.gold('dictionary')} where {condition}",
            **names,
        ):
            columns = self._columns[row["table_name"]]
            if row["path"]:
                columns[row["path"]] = row["data_type"]

    def _with_late_parses(self, reads: list[Read]) -> list[Read]:
        """A plain `dbt build` leaves new shapes unparsed."""
        pending = {read.query_shape or "" for read in reads if read.parse_status == "pending"}
        if not pending:
            return reads
        parsed = defaultdict(list)
        try:
            # A pull request's ledger.yml must not replace production's teams and prices.
            with self._ledger.writing(store_settings=False) as warehouse:
                parse_new_shapes(warehouse, self._ledger.settings)
                condition, shapes = _one_of("query_shape", pending)
                for row in warehouse.rows(
                    "select query_shape, written_name, column_names, possible_column_names, "
                    f"selects_all from {warehouse.stored('parsed_shapes')} where {condition} "
                    f"and parser_version = {PARSER_VERSION} and written_name is not null",
                    **shapes,
                ):
                    parsed[row["query_shape"]].append(row)
        except click.ClickException as error:
            warn(f"queries that no build has parsed count as reading any column: {error.message}")
        return [
            _parsed(read, parsed[read.query_shape]) if read.parse_status == "pending" else read
            for read in reads
        ]


def _parsed(read: Read, names: list[dict[str, Any]]) -> Read:
    """Narrow a read to its columns. What does not plainly match JOBS's list stays possible use."""
    own = [name for name in names if _fits(read.table_name, name["written_name"])]
    if not own or read.referenced_tables is None:
        return read
    listed, written = _items(read.referenced_tables), [name["written_name"] for name in names]
    is_plain = read.table_name not in listed or (
        all(any(_fits(table, name) for name in written) for table in listed)
        and all(any(_fits(table, name) for table in listed) for name in written)
    )
    return replace(
        read,
        parse_status="parsed",
        read_path="direct",
        view_names=read.view_names or (None if is_plain else "unknown"),
        column_names=_joined(name["column_names"] for name in own),
        possible_column_names=_joined(name["possible_column_names"] for name in own),
        selects_all=any(name["selects_all"] for name in own),
    )


def _fits(table: str, written_name: str) -> bool:
    return fnmatchcase(f".{table}", f"*.{written_name}")


def _items(joined: str | None) -> list[str]:
    return joined.split(",") if joined else []


def _joined(lists: Iterable[str | None]) -> str:
    return ",".join(filter(None, lists))


def _one_of(column: str, values: Collection[str]) -> tuple[str, dict[str, str]]:
    if len(values) > _MOST_PARAMETERS:
        return "true", {}
    parameters = {f"p{number}": value for number, value in enumerate(values)}
    return f"{column} in (@{', @'.join(parameters)})" if values else "false", parameters
