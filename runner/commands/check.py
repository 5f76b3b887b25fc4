from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.commands.options import formats_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger

check_format_option = formats_option("table", "json", "csv", "markdown")


@click.group()
def check() -> None:
    """Gates for CI. Exit 1 if one fails."""


@check.command()
@click.option("--team", help="Only this team's tables.")
@check_format_option
@with_ledger
def standards(ledger: "Ledger", team: str | None, output_format: str) -> None:
    """List, by team, the gold tables that lack documentation, an owner or a tested key.

    It judges what the ledger last built from: ingest a manifest or compilation and build first.
    """
    from runner.checks.standards import check_standards

    with ledger.reading() as warehouse:
        check_standards(warehouse, team, output_format)


@check.command()
@click.option(
    "--against",
    "old",
    type=click.Path(path_type=Path),
    required=True,
    metavar="OLD",
    help="Production's manifest.json, or its `dataform compile --json`.",
)
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--days", type=click.IntRange(1), help="How recent a read must be.  [default: 35]")
@click.option(
    "--accept",
    multiple=True,
    metavar="TABLE[.COLUMN]",
    help="Report changes to this, but let them pass.",
)
@check_format_option
@with_ledger
def contracts(
    ledger: "Ledger",
    old: Path,
    new: Path,
    days: int | None,
    accept: tuple[str, ...],
    output_format: str,
) -> None:
    """Fail if NEW drops, renames or retypes a table or column that has recent consumers."""
    from runner.checks.contracts import check_contracts

    check_contracts(ledger, old, new, days, accept, output_format)
