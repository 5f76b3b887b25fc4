"""The steady company: lines of tables from source to dashboard, and the work done on them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from runner.demo import sql
from runner.demo.scenario import Scenario
from runner.demo.tables import Column, Node, source_columns, spoken
from runner.demo.teams import MAIN_RESERVATION, TEAMS, Team
from runner.demo.work import SIX_HOURLY, Statement, Work, build_of, read_by

T = TypeVar("T")

_NODES_PER_LINE = 6
_MART_NAMES = "daily_{}s {}_summary {}_kpis customer_{}s {}_trends {}_scorecard"


@dataclass(eq=False)
class Line:
    """A source, its staging view, an incremental fact table and a mart."""

    source: Node
    fact: Node
    has_incident: bool = False

    @property
    def team(self) -> Team:
        return self.source.team


class Company:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.random = np.random.default_rng(scenario.seed)
        self.nodes: list[Node] = []
        self.lines: list[Line] = []
        self.works: list[Work] = []
        self.builds: dict[Node, Work] = {}
        self.baseline_slots = {MAIN_RESERVATION: 50}
        self.physical_datasets = {"shop-product.raw_product"}
        self.dbt_upgrade_day = scenario.days + 1
        self._names: set[str] = set()

        lines_a_team = max(1, scenario.node_count / _NODES_PER_LINE / len(TEAMS))
        self._line_usd = {team: team.monthly_usd / lines_a_team for team in TEAMS}
        for number in range(round(lines_a_team * len(TEAMS))):
            self.add_line(TEAMS[number % len(TEAMS)])
        self._add_odd_work()

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random.integers(len(options)))]

    def some(self, options: Sequence[str], count: int) -> list[str]:
        return [options[index] for index in sorted(self.random.permutation(len(options))[:count])]

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def untouched_line(self, suits: Callable[[Team], object]) -> Line:
        """A line that has no incident yet, so that each incident has one explanation."""
        free = [line for line in self.lines if suits(line.team) and not line.has_incident]
        line = self.pick(free) if free else self.add_line(self.pick(list(filter(suits, TEAMS))))
        line.has_incident = True
        return line

    def add_line(self, team: Team) -> Line:
        usd = self._line_usd[team] * self.between(0.45, 1.55)
        entity, system = self.pick(team.entities.split()), self.pick(team.systems.split())
        source = self.add_source(team, f"raw_{team.name}", system, entity, gib=usd * 4)
        things = f"{spoken(entity)}s"

        about = f"The latest version of each of the {things} from {spoken(system)}, cleaned."
        view = self._add(team, "staging", f"stg_{system}__{entity}s", "view", about, [source])
        view.columns = source.columns[:-2]
        view.sql = sql.staging(view)

        about = f"One row per {spoken(entity)} in {spoken(system)}, with the customer's age."
        earlier = [line.fact for line in self.lines[-15:] if line.team == team][-1:]
        parents = [view, *earlier] if self.random.random() < 0.3 else [view]
        fact = self._add(team, "core", f"fct_{system}_{entity}s", "incremental", about, parents)
        age = Column("customer_age_days", "INT64", "Days since the customer was first seen.")
        fact.columns, fact.gib = [*view.columns, age], source.gib * 0.6
        fact.sql = sql.fact(fact)

        self.add_build(view, 0)
        build = self.add_build(fact, usd * 0.56)
        if self.random.random() < 0.3:
            build.hours, fact.refresh = SIX_HOURLY, "every 6 hours"
        mart = self.add_mart(fact, usd * 0.015)
        self.add_test("unique", fact, fact.key, usd * 0.008)
        self.add_test("not_null", fact, "customer_id", usd * 0.008)
        self.add_test("unique", mart, mart.key, usd * 0.001)
        if team.tool == "dbt" and self.random.random() < 0.25:
            self.add_ci(mart, usd * 0.01, hours=(11, 15))

        self.add_reader(self.pick(["looker_studio", "looker"]), mart, usd * 0.12)
        self.add_reader("console", fact, usd * 0.14)
        self.add_reader(self.pick(["looker", "airflow", "scheduled_query"]), fact, usd * 0.14)
        self.lines.append(Line(source, fact))
        return self.lines[-1]

    def add_source(self, team: Team, dataset: str, system: str, entity: str, gib: float) -> Node:
        about = f"Every {spoken(entity)} as loaded from {spoken(system)}."
        source = self._add(team, dataset, f"{system}_{entity}s", "source", about, [])
        dimensions, measures = team.dimensions.split(), team.measures.split()
        source.columns = source_columns(entity, self.some(dimensions, 5), self.some(measures, 5))
        source.gib = gib
        if f"{team.project}.{dataset}" in self.physical_datasets:
            source.compression = 5
        load = Statement(None, None, writes=source.table, share=0)
        self.works.append(Work(team, team.service_account("loader"), [load], 0, hours=(1,)))
        return source

    def add_mart(self, fact: Node, monthly_usd: float, kind: str = "table") -> Node:
        entity = fact.key.removesuffix("_id")
        name = self.pick(_MART_NAMES.split()).format(entity)
        kept = {"customer_id", "country_code", *self.some(fact.dimensions[2:], 3), *fact.measures}
        about = f"Totals of {spoken(entity)}s for each day and customer, for reporting."
        mart = self._add(fact.team, "marts", name, kind, about, [fact])
        mart.columns = [
            Column("row_key", "STRING", "Identifies the row."),
            fact.columns[1],
            *(column for column in fact.columns if column.name in kept),
            Column("record_count", "INT64", f"How many {spoken(entity)}s the row sums."),
        ]
        mart.sql, mart.gib = sql.mart(mart), fact.gib * 0.02 if kind == "table" else 0
        self.add_build(mart, monthly_usd)
        return mart

    def add_build(self, node: Node, monthly_usd: float) -> Work:
        work = self.builds[node] = self.add_work(build_of(node, monthly_usd))
        work.delay_seconds += self.between(0, 240)
        if node.kind != "incremental" and (parent := self.builds.get(node.parents[0])):
            work.needs = parent.needs or parent
        return work

    def add_ci(self, node: Node, monthly_usd: float, hours: tuple[float, ...]) -> Work:
        work = self.add_work(build_of(replace(node, dataset="dbt_ci"), monthly_usd, "ci"))
        work.user, work.hours, work.weekend = node.team.service_account("dbt-ci"), hours, 0
        return work

    def add_reader(self, tool: str, table: Node, usd: float, query: str | None = None) -> Work:
        dimensions = self.some(table.dimensions, 2)
        name, number = f"{table.name}_by_{dimensions[-1]}", int(self.random.integers(10_000))
        query = query or sql.analysis(table, dimensions, self.some(table.measures, 3), name)
        return self.add_work(read_by(tool, table, query, usd, name, number))

    def add_work(self, work: Work) -> Work:
        work.slot_hours_per_tib = (
            self.between(70, 100) if work.reservation else self.between(90, 130)
        )
        self.works.append(work)
        return work

    def add_test(self, check: str, table: Node, column: str, monthly_usd: float) -> Node:
        name = f"{check}_{table.name}_{column}"
        if table.team.tool == "dbt":
            name += "." + hashlib.sha256(name.encode()).hexdigest()[:10]
        about = f"Checks that {column} of {table.name} is {spoken(check)}."
        test = self._add(table.team, "assertions", name, "test", about, [table])
        test.checks, test.sql = (check, column), sql.failing_rows(check, table, column)
        self.add_build(test, monthly_usd)
        return test

    def _add(
        self, team: Team, dataset: str, name: str, kind: str, about: str, parents: list[Node]
    ) -> Node:
        unique, version = name, 1
        while unique in self._names:
            version += 1
            unique = f"{name}_v{version}"
        self._names.add(unique)
        self.nodes.append(Node(team, dataset, unique, kind, about, parents=parents))
        return self.nodes[-1]

    def _add_odd_work(self) -> None:
        """What no ledger can place or price: a service nobody owns, and row-level security."""
        fact = self.lines[0].fact
        orphan = self.add_reader("other", fact, 420)
        orphan.project, orphan.hours = "shop-sandbox", (4, 16)
        orphan.user = "legacy-sync@shop-sandbox.iam.gserviceaccount.com"
        guarded = self.add_reader("console", fact, 25)
        guarded.user, guarded.hides_bytes = fact.team.person("auditor"), True
        guarded.runs_a_day = 1
