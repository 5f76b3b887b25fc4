"""Waste and change, planted where the seed says. Each is modelled on how real bills rise."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runner.demo import sql
from runner.demo.company import Company
from runner.demo.prices import DAYS_A_MONTH, USD_PER_TIB
from runner.demo.tables import Node
from runner.demo.teams import ADMIN_PROJECT, Team
from runner.demo.work import NIGHTLY_HOUR, SIX_HOURLY, Work, build_of


class Planted(NamedTuple):
    kind: str
    subject: str
    first_day: date
    team: str


Placed = tuple[str | None, int, Team]


def plant(company: Company) -> tuple[list[Planted], Planted | None]:
    """Add the scenario's incidents and its cause to a steady company, and say where they are."""
    scenario = company.scenario

    def placed(kind: str, planters: dict[str, Callable[[Company], Placed]]) -> Planted:
        subject, day, team = planters[kind](company)
        return Planted(kind, str(subject), scenario.date_of(day), team.name)

    kinds = INCIDENTS if scenario.incidents is True else sorted(scenario.incidents or ())
    incidents = [placed(kind, INCIDENTS) for kind in kinds]
    return incidents, placed(scenario.cause, CAUSES) if scenario.cause else None


def _any(team: Team) -> bool:
    return True


def _on_demand(team: Team) -> bool:
    return team.reservation is None


def _reserved(team: Team) -> bool:
    return team.reservation is not None


def _dbt_on_demand(team: Team) -> bool:
    return team.tool == "dbt" and _on_demand(team)


def _days(company: Company) -> NDArray[np.float64]:
    return np.arange(company.scenario.days + 1.0)


def _day_between(company: Company, early: float, late: float) -> int:
    return int(company.scenario.days * company.between(early, late))


def _fact(
    company: Company, suits: Callable[[Team], bool], low_usd: float, high_usd: float
) -> tuple[Node, Work]:
    """An incremental model and its build, at a monthly cost within this range."""
    fact = company.untouched_line(suits).fact
    build = company.builds[fact]
    build.monthly_usd = company.between(low_usd, high_usd)
    return fact, build


def _lose_pruning(company: Company, fact: Node, day: int, factor: float) -> None:
    before = company.builds[fact]
    statements = build_of(fact, 0, merge_blowup=factor).statements
    before.active = (_days(company) < day) * 1.0
    company.works.append(
        replace(before, statements=statements, size=factor, active=1 - before.active)
    )


def _ramp(company: Company, day: int, factor: float) -> NDArray[np.float64]:
    return np.interp(_days(company), [day - 1, company.scenario.days], [1, factor])


def full_rebuild(company: Company) -> Placed:
    """Years of events are rebuilt every night to add one day."""
    fact, build = _fact(company, _any, 700, 2000)
    fact.kind, fact.refresh, fact.daily_growth = "table", "daily", company.between(0.001, 0.0025)
    fact.gib = 0.8 * 1024 * build.monthly_usd / DAYS_A_MONTH / USD_PER_TIB
    whole = build_of(fact, 0)
    build.statements, build.labels, build.rebuilds = whole.statements, whole.labels, fact
    build.hours = whole.hours
    build.size = (1 + fact.daily_growth) ** (_days(company) - company.scenario.days)
    return fact.node_id, 0, fact.team


def pruning_lost(company: Company) -> Placed:
    """A time zone fix wraps the partition column in a function, and the merge reads everything."""
    fact, _ = _fact(company, _any, 180, 420)
    day = _day_between(company, 0.6, 0.85)
    _lose_pruning(company, fact, day, company.between(3.5, 8))
    return fact.node_id, day, fact.team


def rebuilt_more_than_read(company: Company) -> Placed:
    """A mart joined the hourly job for a launch, and now has one reader each morning."""
    mart = company.add_mart(company.untouched_line(_any).fact, company.between(500, 1500))
    company.builds[mart].hours, mart.refresh = tuple(range(23)), "hourly"
    reader = company.add_reader("looker_studio", mart, company.between(2, 8))
    reader.runs_a_day = company.between(0.6, 1.8)
    return mart.node_id, 0, mart.team


def never_read(company: Company) -> Placed:
    """The dashboard was retired, but its table is still built and tested."""
    mart = company.add_mart(company.untouched_line(_any).fact, company.between(200, 800))
    company.add_test("unique", mart, mart.key, 2)
    return mart.node_id, 0, mart.team


def costly_view(company: Company) -> Placed:
    """Dashboards sit on a view, so every page load sums the whole fact table again."""
    view = company.add_mart(company.untouched_line(_any).fact, 0, kind="view")
    for tool in ("looker_studio", "looker_studio", "looker"):
        reader = company.add_reader(tool, view, company.between(250, 700))
        reader.runs_a_day = company.between(10, 25)
    return view.node_id, 0, view.team


def costly_tests(company: Company) -> Placed:
    """A model adds a day at a time, but its tests read all of its history."""
    fact, build = _fact(company, _any, 120, 300)
    for node in company.nodes:
        if node.kind == "test" and node.parents == [fact]:
            node.sql = sql.over_all_history(node.sql)
            test = company.builds[node]
            test.statements, test.hours = build_of(node, 0).statements, build.hours
            test.monthly_usd = build.monthly_usd * company.between(1.2, 3)
    return fact.node_id, 0, fact.team


def costly_ci(company: Company) -> Placed:
    """Each pull request builds an incremental model from nothing, on production's data."""
    fact, build = _fact(company, lambda team: team.tool == "dbt", 250, 450)
    usd = build.monthly_usd * company.between(3, 6)
    company.add_ci(replace(fact, kind="table"), usd, hours=(9, 11, 13, 15, 17))
    return "ci", 0, fact.team


def repeated_query(company: Company) -> Placed:
    """A wall display polls one query around the clock."""
    fact = company.untouched_line(_any).fact
    usd = company.between(400, 1300)
    poll = company.add_reader("other", fact, usd, sql.freshness_probe(fact))
    poll.user = fact.team.service_account("wall-display")
    poll.hours = tuple(np.arange(0, 24, company.pick([1 / 4, 1 / 3, 1 / 2])))
    return poll.statements[0].query_hash, 0, fact.team


def failures(company: Company) -> Placed:
    """Duplicates break a merge after its new rows were built and paid for, and it is retried."""
    fact, build = _fact(company, _any, 400, 750)
    day, days = _day_between(company, 0.4, 0.7), _days(company)
    build.hours, fact.refresh = SIX_HOURLY, "every 6 hours"
    is_last = days >= company.scenario.days - 1
    build.failure_rate = np.where(is_last, 1, (days >= day) * company.between(0.45, 0.7))
    build.error = (
        "invalidQuery",
        "UPDATE/MERGE must match at most one source row for each target row",
    )
    return fact.node_id, day, fact.team


def getting_dearer(company: Company) -> Placed:
    """A look-back has a fixed start, so each run reads more than the last."""
    fact, build = _fact(company, _any, 250, 550)
    day = _day_between(company, 0.25, 0.55)
    build.size = _ramp(company, day, company.between(2.5, 4.5))
    return fact.node_id, day, fact.team


def getting_slower(company: Company) -> Placed:
    """A join key grows skewed: the same bytes take longer every day."""
    fact, build = _fact(company, _on_demand, 250, 550)
    day = _day_between(company, 0.25, 0.55)
    build.slowness = company.between(1.5, 3)
    build.effort = _ramp(company, day, company.between(3, 6))
    return fact.node_id, day, fact.team


def long_running_query(company: Company) -> Placed:
    """An export ends in one worker, and takes hours."""
    fact = company.untouched_line(_any).fact
    export = company.add_reader("airflow", fact, company.between(200, 450))
    export.slowness = company.between(25, 55)
    return export.statements[0].query_hash, 0, fact.team


def compute_heavy_query(company: Company) -> Placed:
    fact = company.untouched_line(_reserved).fact
    usd = company.between(10, 20)
    pairs = company.add_reader("scheduled_query", fact, usd, sql.similar_pairs(fact))
    pairs.slot_hours_per_tib = company.between(4_000, 9_000)
    return pairs.statements[0].query_hash, 0, fact.team


def unusual_day(company: Company) -> Placed:
    """Someone spends an afternoon querying a raw table in full."""
    source = company.untouched_line(_any).source
    # Not the last day, nor the day a week before it, where it would outweigh a planted cause.
    day = max(0, company.scenario.days - company.pick([2, 3, 4, 5, 6, 7, 9, 10]))
    spree = company.add_reader("console", source, company.between(700, 1600) * DAYS_A_MONTH)
    spree.runs_a_day, spree.weekend = company.between(15, 30), 1
    spree.active = (_days(company) == day) * 1.0
    return source.team.name, day, source.team


def cheaper_on_demand(company: Company) -> Placed:
    """Feature engineering in the reservation reads little and computes a lot."""
    fact, build = _fact(company, _reserved, 90, 180)
    build.slot_hours_per_tib = company.between(500, 1_100)
    return fact.node_id, 0, fact.team


def cheaper_in_reservation(company: Company) -> Placed:
    """A plain scan of wide rows pays for bytes and needs few slots."""
    fact, build = _fact(company, _dbt_on_demand, 800, 1700)
    build.slot_hours_per_tib = company.between(5, 18)
    return fact.node_id, 0, fact.team


def idle_reservation(company: Company) -> Placed:
    """A baseline was bought for a project that has since shrunk to one nightly query."""
    fact = company.untouched_line(_reserved).fact
    reservation = f"{ADMIN_PROJECT}:US.{company.pick(['ml-training', 'migration', 'peak-season'])}"
    company.baseline_slots[reservation] = company.pick([50, 100])
    nightly = company.add_reader("airflow", fact, company.between(20, 60))
    nightly.reservation, nightly.slowness = reservation, 8
    return reservation, 0, fact.team


def storage_billing_model(company: Company) -> Placed:
    """Raw JSON compresses very well, but its dataset is billed by logical size."""
    team = company.untouched_line(lambda team: team.location == "us").team
    dataset = company.pick(["event_archive", "raw_logs", "cdc_history"])
    entity = company.pick(team.entities.split())
    archive = company.add_source(team, dataset, "archive", entity, company.between(4e4, 1.2e5))
    archive.compression = company.between(7, 16)
    return f"{team.project}.{dataset}", 0, team


def _daily_mart(company: Company, active: NDArray[np.bool_]) -> Placed:
    fact = company.untouched_line(_dbt_on_demand).fact
    mart = company.add_mart(fact, company.between(130, 250) * DAYS_A_MONTH)
    company.builds[mart].active = company.add_reader("looker", mart, 20).active = active * 1.0
    return mart.node_id, company.scenario.days - 1, mart.team


def new_work(company: Company) -> Placed:
    return _daily_mart(company, _days(company) >= company.scenario.days - 1)


def stopped_work(company: Company) -> Placed:
    return _daily_mart(company, _days(company) < company.scenario.days - 1)


def more_runs(company: Company) -> Placed:
    """A nightly model is put on a schedule through the day."""
    fact, build = _fact(company, _dbt_on_demand, 450, 700)
    day, build.hours = company.scenario.days - 1, (NIGHTLY_HOUR,)
    hours = tuple(range(4, 23, 2))
    company.works.append(
        replace(
            build,
            hours=hours,
            monthly_usd=build.monthly_usd * len(hours),
            active=(_days(company) >= day) * 1.0,
        )
    )
    return fact.node_id, day, fact.team


def dearer_runs(company: Company) -> Placed:
    """A dbt upgrade changes the merge that it generates."""
    fact, _ = _fact(company, _dbt_on_demand, 900, 1300)
    company.dbt_upgrade_day = day = company.scenario.days - 1
    _lose_pruning(company, fact, day, company.between(5.5, 7.5))
    return fact.node_id, day, fact.team


def _by_name(*planters: Callable[[Company], Placed]) -> dict[str, Callable[[Company], Placed]]:
    return {planter.__name__: planter for planter in planters}


INCIDENTS = _by_name(
    *(full_rebuild, pruning_lost, rebuilt_more_than_read, never_read, costly_view, costly_tests),
    *(costly_ci, repeated_query, failures, getting_dearer, getting_slower, long_running_query),
    *(compute_heavy_query, unusual_day, cheaper_on_demand, cheaper_in_reservation),
    *(idle_reservation, storage_billing_model),
)
CAUSES = _by_name(new_work, stopped_work, more_runs, dearer_runs)
