"""A migrated query in terms of neither tool: what it reads, its steps, and what it writes."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from runner.errors import BadInput


class TableName(NamedTuple):
    project: str
    dataset: str
    table: str

    @classmethod
    def parse(cls, path: str, default_project: str | None) -> Self:
        # Split from the right: a domain-scoped project, example.com:shop, has a dot of its own.
        *project, dataset, table = path.rsplit(".", 2)
        name = cls(project[0] if project else project_for(path, default_project), dataset, table)
        if not re.fullmatch(r"[\w.:-]+\.\w+\.[\w *-]+", str(name)):
            raise BadInput(f"`{name}` is not a table's name")
        return name

    def __str__(self) -> str:
        return ".".join(self)


def project_for(name: str, default_project: str | None) -> str:
    if not default_project:
        raise BadInput(f"`{name}` names no project: give the one the query runs in with --project")
    return default_project


@dataclass(frozen=True, eq=False)
class View:
    label: str
    sql: "Sql"


# The original text, with a reference in place of each table and each step that became a view.
Sql = list[str | TableName | View]


@dataclass(frozen=True)
class Partition:
    sql: str
    column: str
    data_type: str
    granularity: str = "day"
    bounds: tuple[int, ...] = ()


@dataclass(frozen=True)
class Layout:
    partition: Partition | None = None
    cluster_by: tuple[str, ...] = ()
    # The options that both tools know, as values, and the others as SQL.
    options: dict[str, Any] = field(default_factory=dict)
    other_options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Write:
    """How rows reach the destination. A unique key makes an incremental write an upsert."""

    incremental: bool
    unique_key: tuple[str, ...] = ()
    columns_not_updated: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    destination: TableName
    write: Write
    layout: Layout
    functions: str
    views: list[View]
    sql: Sql

    @property
    def sources(self) -> list[TableName]:
        pieces = (piece for sql in (self.sql, *(view.sql for view in self.views)) for piece in sql)
        tables = {piece for piece in pieces if isinstance(piece, TableName)}
        return sorted(tables - {self.destination})

    def view_table(self, name: str) -> TableName:
        """Views get their own dataset, where they can replace no table and match no wildcard."""
        return TableName(self.destination.project, f"{self.destination.dataset}_intermediate", name)
