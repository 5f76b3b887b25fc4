import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runner.commands.options import FILE, Command, with_ledger

if TYPE_CHECKING:
    from runner.ledger import Ledger


def _repository(_: click.Context, __: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", name, re.ASCII):
        raise click.BadParameter("expected OWNER/NAME")
    return name


def pull_request_options(command: Command) -> Command:
    repository = click.option(
        "--repository",
        envvar="GITHUB_REPOSITORY",
        show_envvar=True,
        required=True,
        callback=_repository,
        metavar="OWNER/NAME",
    )
    number = click.option(
        "--pull-request",
        envvar="PULL_REQUEST",
        show_envvar=True,
        required=True,
        type=click.IntRange(1, 10**9),
        metavar="NUMBER",
    )
    return repository(number(command))


@click.group()
def preview() -> None:
    """A pull request's datasets and its comment, for the workflows in deploy/github."""


@preview.command()
@pull_request_options
def name(repository: str, pull_request: int) -> None:
    """Print the preview's name: dbt's dataset, or Dataform's schema suffix."""
    from runner.checks.preview import preview_name

    print(preview_name(repository, pull_request))


@preview.command()
@click.argument("artifact", type=click.Path(path_type=Path))
@pull_request_options
@with_ledger
def create(ledger: "Ledger", artifact: Path, repository: str, pull_request: int) -> None:
    """Create and label the datasets that a manifest or compiled graph builds in.

    It refuses an artifact that would build anything outside the preview.
    """
    from runner.checks.preview import create_preview, preview_name

    create_preview(ledger, preview_name(repository, pull_request), artifact)


@preview.command()
@pull_request_options
@with_ledger
def drop(ledger: "Ledger", repository: str, pull_request: int) -> None:
    """Drop the datasets that `preview create` made for this pull request, and no others."""
    from runner.checks.preview import drop_preview, preview_name

    drop_preview(ledger, preview_name(repository, pull_request))


@preview.command()
@click.argument("sections", nargs=-1, required=True, type=FILE)
@click.option("--report-url", help="A link to the preview report.")
@click.option(
    "--author", default="github-actions[bot]", show_default=True, help="GITHUB_TOKEN's login."
)
@pull_request_options
def comment(
    sections: tuple[Path, ...],
    report_url: str | None,
    author: str,
    repository: str,
    pull_request: int,
) -> None:
    """Post the Markdown files as one comment, or update the one posted before."""
    from runner.checks.comment import comment_text, post_comment

    post_comment(repository, pull_request, author, comment_text(sections, report_url))
