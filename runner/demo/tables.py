"""Tables, views and tests, as dbt or Dataform declare them."""

from dataclasses import dataclass, field

from runner.demo.teams import Team

DBT_PROJECT = "shop"
BYTES_PER_ROW = 400


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    description: str


@dataclass(eq=False)
class Node:
    """Each table's columns start with its key and its date, and include `customer_id`."""

    team: Team
    dataset: str
    name: str
    kind: str  # source, view, incremental, table or test
    description: str
    columns: list[Column] = field(default_factory=list)
    parents: list["Node"] = field(default_factory=list)
    sql: str = ""
    checks: tuple[str, str] = ("", "")  # A test's kind, and its column.
    refresh: str = "daily"
    gib: float = 0
    daily_growth: float = 0.001
    # Near 2, neither storage billing model is much cheaper.
    compression: float = 2.1

    @property
    def table(self) -> str:
        return f"{self.team.project}.{self.dataset}.{self.name}"

    @property
    def quoted(self) -> str:
        return f"`{self.team.project}`.`{self.dataset}`.`{self.name}`"

    @property
    def node_id(self) -> str:
        if self.team.tool == "dataform":
            return self.table
        if self.kind == "source":
            return f"source.{DBT_PROJECT}.{self.dataset}.{self.name}"
        return f"{'test' if self.kind == 'test' else 'model'}.{DBT_PROJECT}.{self.name}"

    @property
    def key(self) -> str:
        return self.columns[0].name

    @property
    def date(self) -> str:
        return self.columns[1].name

    @property
    def dimensions(self) -> list[str]:
        return self._named("STRING")[2:]

    @property
    def measures(self) -> list[str]:
        return self._named("NUMERIC")

    def _named(self, data_type: str) -> list[str]:
        return [column.name for column in self.columns if column.data_type == data_type]


def base_tables(nodes: list[Node]) -> list[str]:
    """What JOBS lists for a query that names these: never a view, only the tables beneath it."""
    found = (base_tables(node.parents) if node.kind == "view" else [node.table] for node in nodes)
    return list(dict.fromkeys(table for tables in found for table in tables))


def spoken(name: str) -> str:
    return name.replace("_", " ")


def source_columns(entity: str, dimensions: list[str], measures: list[str]) -> list[Column]:
    thing = spoken(entity)
    return [
        Column(f"{entity}_id", "STRING", f"Identifies the {thing}."),
        Column(f"{entity}_date", "DATE", f"The day of the {thing}, in UTC."),
        Column("customer_id", "STRING", "The customer concerned."),
        Column("country_code", "STRING", "The customer's country, as two letters."),
        Column("status", "STRING", f"How far along the {thing} is."),
        *(Column(name, "STRING", f"The {spoken(name)} of the {thing}.") for name in dimensions),
        *(Column(name, "NUMERIC", f"The {spoken(name)} of the {thing}.") for name in measures),
        Column("updated_at", "TIMESTAMP", "When the source system last changed the row."),
        Column("is_deleted", "BOOL", "Whether the source system has removed the row."),
        Column("raw_payload", "JSON", "The record as the source system sent it."),
    ]
