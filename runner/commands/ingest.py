import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.commands.options import with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


def _name(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"[A-Za-z0-9][\w.:-]*", value):
        raise click.BadParameter(f"`{value}` is not a {option.name}")
    return value and value.lower().removeprefix("region-" if option.name == "location" else "")


def _is_resource_name(path: Path) -> bool:
    return path.parts[:3:2] == ("projects", "locations") and not path.exists()


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(path_type=Path))
@click.option("--project", callback=_name, help="The project of rows that name none.")
@click.option("--location", callback=_name, help="The location of rows that name none, as `us`.")
@click.option("--environment", help="The dbt target of artifacts that name none, as `prod`.")
@with_ledger
def ingest(
    ledger: "Ledger",
    paths: tuple[Path, ...],
    project: str | None,
    location: str | None,
    environment: str | None,
) -> None:
    """Land exported jobs, billing data, dbt artifacts and Dataform runs.

    Each file is recognised by its content, and a folder is searched for inputs. A PATH may also
    be the resource name of a Dataform repository or invocation. With no PATH, every source in the
    settings is read.
    """
    from runner.ingest import ingest_dataform_names, ingest_live, ingest_paths

    names = [path for path in paths if _is_resource_name(path)]
    files = [path for path in paths if not _is_resource_name(path)]
    if not paths:
        ingest_live(ledger)
    try:
        if files:
            ingest_paths(ledger, files, project, location, environment)
    finally:
        if names:
            ingest_dataform_names(ledger, [name.as_posix() for name in names])
