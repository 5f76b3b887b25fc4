from typing import TYPE_CHECKING

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command()
@click.argument("table")
@click.option("--columns", help="Only these columns, joined by commas.")
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Only rows with this value.")
@click.option("--limit", type=click.IntRange(0), help="Rows to print.  [default: 40 in a table]")
@format_option
@with_ledger
def show(
    ledger: "Ledger",
    table: str,
    columns: str | None,
    where: tuple[str, ...],
    limit: int | None,
    output_format: str,
) -> None:
    """Print a gold table, dearest rows first.

    TABLE is named without its prefix, as in `show jobs`. JSON and CSV hold every row and column.
    """
    from runner.show import show_table

    with ledger.reading() as warehouse:
        show_table(warehouse, table, columns, where, limit, output_format)
