"""The command line. Commands import their work when they run, so that help is instant."""

import click

from runner.commands.alert import alert
from runner.commands.build import build
from runner.commands.check import check
from runner.commands.dataform import dataform
from runner.commands.demo import demo
from runner.commands.doctor import doctor
from runner.commands.find import find
from runner.commands.ingest import ingest
from runner.commands.migrate import migrate
from runner.commands.preview import preview
from runner.commands.report import report
from runner.commands.show import show
from runner.commands.why import why


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="bq-ledger")
def main() -> None:
    """Price every BigQuery job and attribute it to the model, person and team that caused it."""


main.add_command(alert)
main.add_command(build)
main.add_command(check)
main.add_command(find)
main.add_command(preview)
main.add_command(demo)
main.add_command(doctor)
main.add_command(dataform)
main.add_command(migrate)
main.add_command(ingest)
main.add_command(report)
main.add_command(show)
main.add_command(why)
