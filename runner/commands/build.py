from typing import TYPE_CHECKING

import click

from runner.commands.options import with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dbt_options", nargs=-1, type=click.UNPROCESSED)
@click.option("--vars", "dbt_vars", default="{}", help="dbt vars, on top of the settings.")
@with_ledger
def build(ledger: "Ledger", dbt_options: tuple[str, ...], dbt_vars: str) -> None:
    """Build and test the gold tables with dbt.

    Any other option goes to `dbt build`, as in `build --select +tag:ledger_hourly`.
    """
    from runner.build import build_ledger

    build_ledger(ledger, dbt_options, dbt_vars)
