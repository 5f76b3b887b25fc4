from pathlib import Path

import click

from runner.commands.options import FOLDER


@click.command()
@click.option(
    "--jobs",
    type=click.IntRange(1_000, 100_000_000),
    default=50_000,
    show_default=True,
    help="About how many jobs to generate.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="Another seed gives another company.",
)
@click.option(
    "--folder",
    type=FOLDER,
    default="bq-ledger-demo",
    show_default=True,
    help="Where to keep the demo's files and its ledger.",
)
def demo(jobs: int, seed: int, folder: Path) -> None:
    """Build the ledger of a synthetic company, with no Google account.

    The demo keeps to its folder. It reads none of your settings and never touches your ledger.
    """
    from runner.demo.scenario import Scenario
    from runner.demo.tour import run_demo

    run_demo(folder, Scenario(jobs=jobs, seed=seed, cause="dearer_runs"))
