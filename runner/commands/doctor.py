from typing import TYPE_CHECKING

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command()
@format_option
@with_ledger
def doctor(ledger: "Ledger", output_format: str) -> None:
    """Check credentials, grants, sources and settings, and name the fix for each gap.

    It changes nothing. Exit 1 if something that you asked for cannot work.
    """
    from runner.doctor import examine

    examine(ledger, output_format)
