from typing import TYPE_CHECKING

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command()
@click.option("--period", help="A day, month or range.  [default: the last whole day]")
@click.option("--against", help="What to compare with.  [default: the week or month before]")
@click.option("--team", help="Only this team's spend.")
@format_option
@with_ledger
def why(
    ledger: "Ledger", period: str | None, against: str | None, team: str | None, output_format: str
) -> None:
    """Split a change in spend into causes that sum to it, largest first.

    A period is a Pacific day (2026-03-05), a month (2026-03) or a range (2026-03-01..2026-03-07).
    """
    from runner.periods import parse_period
    from runner.why import choose_periods, explain, print_explanation, warn_of_unread_days

    asked = [
        None if text is None else parse_period(text, option)
        for text, option in [(period, "--period"), (against, "--against")]
    ]
    with ledger.reading() as warehouse:
        periods = choose_periods(ledger, warehouse, *asked)
        found = explain(warehouse, *periods, team)
        warn_of_unread_days(warehouse, *periods)
    print_explanation(found, output_format)
