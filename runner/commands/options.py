"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def formats_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(formats),
        default="table",
        show_default=True,
        help="How to print the result.",
    )


format_option = formats_option("table", "json", "csv")


def with_ledger(command: Command) -> Command:
    """Add the options that name a ledger, and pass that Ledger as the first argument."""

    @click.option("--config", type=FILE, help="The settings file.  [default: ledger.yml]")
    @click.option("--db", type=FILE, help="A DuckDB file to use in place of a profile.")
    @click.option("--profile", help="The dbt profile.  [default: bq_ledger]")
    @click.option("--profiles-dir", type=FOLDER, help="The folder that holds profiles.yml.")
    @click.option("--target", help="The profile's target.")
    @wraps(command)
    def run(
        config: Path | None,
        db: Path | None,
        profile: str | None,
        profiles_dir: Path | None,
        target: str | None,
        **options: Any,
    ) -> None:
        from runner.ledger import Ledger
        from runner.profiles import find_target
        from runner.settings import load_settings

        ledger = Ledger(load_settings(config), find_target(profile, profiles_dir, target, db))
        command(ledger, **options)

    return run
