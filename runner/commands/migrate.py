from typing import TYPE_CHECKING, Any

import click

from runner.commands.options import format_option, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


def _names(_context: click.Context, _option: click.Parameter, given: str | None) -> tuple[str, ...]:
    return tuple(filter(None, (name.strip(" `") for name in (given or "").split(","))))


@click.command()
@click.argument("source", required=False)
@click.option(
    "--to",
    "tool",
    type=click.Choice(["dataform", "dbt"]),
    default="dataform",
    show_default=True,
    help="The kind of project to write.",
)
@click.option("--project", help="The project of the tables that the SQL names without one.")
@click.option("--location", help="The location for a new Dataform project, such as US.")
@click.option("--destination", metavar="[PROJECT.]DATASET.TABLE", help="Where a SELECT writes.")
@click.option(
    "--write",
    type=click.Choice(["truncate", "append"], case_sensitive=False),
    help="Whether a SELECT replaces the destination or adds to it.",
)
@click.option("--partition-by", metavar="SQL", help="As in PARTITION BY, such as 'DATE(sold_at)'.")
@click.option("--cluster-by", metavar="A,B", callback=_names, help="The clustering columns.")
@click.option(
    "--columns",
    metavar="A,B",
    callback=_names,
    help="The destination's columns in order, for an INSERT that lists none.",
)
@click.option("--use-clock", is_flag=True, help="Read @run_time and @run_date from the clock.")
@format_option
@with_ledger
def migrate(
    ledger: "Ledger", source: str | None, tool: str, output_format: str, **options: Any
) -> None:
    """List the scheduled queries by cost, or turn one into Dataform or dbt code.

    SOURCE is a SQL file, a transfer config saved as JSON, or the name of one, as in
    projects/P/locations/L/transferConfigs/ID. Files are added under the current folder, and
    none is overwritten.
    """
    if source:
        from runner.migrate.migration import migrate_query

        migrate_query(ledger, source, tool, options)
    elif any(options.values()):
        raise click.UsageError("name the SQL file or the transfer config to migrate")
    else:
        from runner.migrate.listing import list_scheduled_queries

        with ledger.reading() as warehouse:
            list_scheduled_queries(warehouse, output_format)
