from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.commands.options import FILE, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger

DEFAULT_REPORT = "ledger-report.html"


@click.command()
@click.option(
    "--out", type=FILE, default=DEFAULT_REPORT, show_default=True, help="The file to write."
)
@with_ledger
def report(ledger: "Ledger", out: Path) -> None:
    """Write the report: one HTML file that works offline.

    It shows what was spent and by whom, why that changed, what to fix, runs, chargeback and the
    dictionary. It names accounts and tables, so share it as you would the gold tables.
    """
    from runner.report.write import write_report

    write_report(ledger, out)
