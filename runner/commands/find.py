from typing import TYPE_CHECKING

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), help="Rows to print.  [default: 20 in a table]")
@format_option
@with_ledger
def find(ledger: "Ledger", words: tuple[str, ...], limit: int | None, output_format: str) -> None:
    """Search the dictionary for tables and columns, and say whom to ask.

    Every word must occur in a name, description, tag, owner or team, in any case.
    """
    from runner.catalog.find import find_entries

    with ledger.reading() as warehouse:
        find_entries(warehouse, words, limit, output_format)
