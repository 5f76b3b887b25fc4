"""`why`: split a change in spend into its causes. The arithmetic is the macro cost_causes."""

import math
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
from jinja2 import Template

from runner.console import warn
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.output import print_json, print_rows
from runner.periods import Period, month_of, pacific_day
from runner.project import PROJECT_DIR
from runner.warehouses.base import Warehouse

_SCREEN_CAUSES = 15


@dataclass(frozen=True)
class Explanation:
    period: Period
    against: Period
    period_usd: float
    against_usd: float
    causes: pa.Table

    @property
    def change_usd(self) -> float:
        return self.period_usd - self.against_usd


def last_whole_day(ledger: Ledger, warehouse: Warehouse) -> date | None:
    """The last day before today that has jobs."""
    today = pacific_day(ledger.settings.now())
    [found] = warehouse.rows(
        f"select max(billing_date) as day from {warehouse.gold('coverage')} "
        "where job_count > 0 and billing_date < @today",
        today=today,
    )
    day: date | None = found["day"]
    return day


def choose_periods(
    ledger: Ledger, warehouse: Warehouse, period: Period | None, against: Period | None
) -> tuple[Period, Period]:
    if period and against:
        return period, against
    last_day = last_whole_day(ledger, warehouse)
    this_month = month_of(pacific_day(ledger.settings.now()))
    if period is None:
        if last_day is None:
            raise Failure("the ledger has no whole day yet: run `bq-ledger ingest`, then `build`")
        period = Period(last_day, last_day)
    elif period == this_month and last_day and last_day >= period.first:
        # A month in progress against a whole one would always look like a fall.
        so_far = Period(period.first, last_day)
        return so_far, period.previous().first_days(so_far.day_count)
    return period, against or period.previous()


def explain(
    warehouse: Warehouse, period: Period, against: Period, team: str | None = None
) -> Explanation:
    drivers = warehouse.gold("cost_drivers")
    of_team = {} if team is None else {"team": team}
    sides = " union all ".join(
        f"select 0 as period_date, {is_now} as is_now, * from {drivers} "
        f"where billing_date between date '{days.first}' and date '{days.last}' "
        f"{'and lower(team) = lower(@team)' if of_team else ''}"
        for is_now, days in [("true", period), ("false", against)]
    )
    macros = Template((PROJECT_DIR / "macros/answers/cost_causes.sql").read_text("utf-8")).module
    causes = warehouse.query(
        "select kind, subject, team, change_usd, detail "
        f"from ({vars(macros)['cost_causes'](f'({sides}) as sides')}) as causes "
        "order by abs(change_usd) desc, subject, kind",
        **of_team,
    )
    totals = {
        row["is_now"]: row["usd"]
        for row in warehouse.rows(
            f"select is_now, sum(cost_usd) as usd from ({sides}) as sides group by is_now",
            **of_team,
        )
    }
    if team is not None and not totals:
        _require_team(warehouse, team)
    return Explanation(period, against, totals.get(True, 0.0), totals.get(False, 0.0), causes)


def _require_team(warehouse: Warehouse, team: str) -> None:
    rows = warehouse.rows(f"select distinct team from {warehouse.gold('budgets')} order by team")
    teams = [row["team"] for row in rows]
    if team.lower() not in map(str.lower, teams):
        raise BadInput(f"no team `{team}`: the ledger has {', '.join(teams) or 'none'}")


def warn_of_unread_days(warehouse: Warehouse, *periods: Period) -> None:
    for period in periods:
        [found] = warehouse.rows(
            f"select count(distinct billing_date) as days from {warehouse.gold('coverage')} "
            "where is_read and billing_date between @first and @last",
            first=period.first,
            last=period.last,
        )
        if missing := period.day_count - found["days"]:
            warn(f"the ledger has not read {missing} of the {period.day_count} days of {period}")


def print_explanation(found: Explanation, output_format: str) -> None:
    if output_format == "json":
        print_json(
            {
                "period": str(found.period),
                "against": str(found.against),
                "period_usd": found.period_usd,
                "against_usd": found.against_usd,
                "change_usd": found.change_usd,
                "causes": found.causes.to_pylist(),
            }
        )
    elif output_format == "csv":
        print_rows(found.causes, "csv")
    else:
        share = f" ({found.change_usd / found.against_usd:+.0%})" if found.against_usd else ""
        print(
            f"{found.period} cost ${found.period_usd:,.2f}, against ${found.against_usd:,.2f} "
            f"for {found.against}: {found.change_usd:+,.2f}{share}"
        )
        if found.causes.num_rows:
            print_rows(found.causes.slice(0, _SCREEN_CAUSES), "table")
        if rest := found.causes["change_usd"].slice(_SCREEN_CAUSES).to_pylist():
            print(f"And {len(rest):,} smaller causes, together {math.fsum(rest):+,.2f}.")
