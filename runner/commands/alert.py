from typing import TYPE_CHECKING

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command()
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@format_option
@with_ledger
def alert(ledger: "Ledger", dry_run: bool, output_format: str) -> None:
    """Send new failures, anomalies and budget breaches to each team's channel, once each.

    Channels are Apprise URLs under `channels` in ledger.yml. Exit 1 if a delivery failed; the next
    run tries it again.
    """
    from runner.alerts import print_alerts, send_alerts

    if dry_run:
        print_alerts(ledger, output_format)
    else:
        send_alerts(ledger)
