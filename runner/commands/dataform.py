from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from runner.commands.options import Command, format_option, with_ledger

if TYPE_CHECKING:
    from runner.dataform.compile import Source
    from runner.dataform.repository import Repository
    from runner.ledger import Ledger


class Name(click.types.StringParamType):
    """An unset shell variable must not turn `--branch "$BRANCH"` into the default branch."""

    name = "name"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value if value.strip() else self.fail("it is empty", param, ctx)


NAME = Name()


def with_repository(command: Command) -> Command:
    """Add the options that name a ledger and a repository, and pass both as the first arguments."""

    @click.option(
        "--repository",
        type=NAME,
        help="Its full name, or its id if it is in the settings.  [default: the one there]",
    )
    @with_ledger
    @wraps(command)
    def run(ledger: "Ledger", repository: str | None, **options: Any) -> None:
        from runner.dataform.repository import open_repository

        with open_repository(ledger, repository) as opened:
            command(ledger, opened, **options)

    return run


def with_source(command: Command) -> Command:
    """Add the options that say what to compile, and pass them as `source`."""

    @click.option(
        "--branch", type=NAME, help="A branch, tag or commit.  [default: the default branch]"
    )
    @click.option("--workspace", type=NAME, help="A workspace, uncommitted changes included.")
    @click.option("--release-config", type=NAME, help="A release configuration's id.")
    @click.option("--var", multiple=True, metavar="KEY=VALUE", help="A variable. Repeatable.")
    @click.option("--schema-suffix", type=NAME, help="Append _NAME to every dataset.")
    @wraps(command)
    def run(*arguments: Any, var: tuple[str, ...], **options: Any) -> None:
        from runner.dataform.compile import Source

        for pair in var:
            if pair.find("=") < 1:
                raise click.BadParameter("expected KEY=VALUE", param_hint="--var")
        names = ("branch", "workspace", "release_config", "schema_suffix")
        given = {name: options.pop(name) for name in names}
        source = Source(variables=dict(pair.split("=", 1) for pair in var), **given)
        command(*arguments, source=source, **options)

    return run


@click.group()
def dataform() -> None:
    """Compile and run a Dataform repository, and manage its workspaces."""


@dataform.command("compile")
@with_repository
@with_source
@format_option
def compile_(_: "Ledger", repository: "Repository", source: "Source", output_format: str) -> None:
    """Compile, and list each action with its configuration."""
    from runner.dataform.compile import compile_source, list_graph
    from runner.output import print_rows

    print_rows(list_graph(repository, compile_source(repository, source)), output_format)


@dataform.command()
@with_repository
@with_source
@click.option(
    "--tag", "tags", type=NAME, multiple=True, help="Run actions with this tag. Repeatable."
)
@click.option(
    "--action",
    "actions",
    type=NAME,
    multiple=True,
    help="Run this [[project.]dataset.]name. Repeatable.",
)
@click.option("--include-dependencies", is_flag=True, help="Also run what they depend on.")
@click.option("--include-dependents", is_flag=True, help="Also run what depends on them.")
@click.option("--full-refresh", is_flag=True, help="Rebuild incremental tables from nothing.")
@click.option(
    "--service-account", type=NAME, help="Run as this account.  [default: the repository's]"
)
@click.option("--cancel-on-interrupt", is_flag=True, help="Make Ctrl-C cancel the run.")
@format_option
def run(
    ledger: "Ledger",
    repository: "Repository",
    source: "Source",
    cancel_on_interrupt: bool,
    output_format: str,
    **selection: Any,
) -> None:
    """Compile and run, then print the task log and its cost. The exit code follows the run."""
    from runner.dataform.invoke import Selection
    from runner.dataform.run import run_workflow

    chosen = Selection(**selection)
    run_workflow(ledger, repository, source, chosen, cancel_on_interrupt, output_format)


@dataform.group()
def workspace() -> None:
    """Manage workspaces. NAME is a workspace's id or its Git branch."""


name_argument = click.argument("name", type=NAME)
force_option = click.option("--force", is_flag=True, help="Even if work would be lost.")


@workspace.command()
@name_argument
@with_repository
def create(_: "Ledger", repository: "Repository", name: str) -> None:
    """Create a workspace and pull its branch, if the remote has it. Prints its id."""
    from runner.dataform.workspaces import Workspace

    created = Workspace(repository, name)
    created.create()
    print(created.id)


@workspace.command()
@name_argument
@force_option
@with_repository
def delete(_: "Ledger", repository: "Repository", name: str, force: bool) -> None:
    """Delete a workspace, unless it has uncommitted or unpushed work."""
    from runner.dataform.workspaces import Workspace

    Workspace(repository, name).delete(force)


@workspace.command()
@name_argument
@click.option("--branch", type=NAME, help="[default: its own, or else the default branch]")
@with_repository
def pull(_: "Ledger", repository: "Repository", name: str, branch: str | None) -> None:
    """Merge a remote branch into a workspace."""
    from runner.dataform.workspaces import Workspace

    Workspace(repository, name).pull(branch)


@workspace.command()
@name_argument
@click.option("--branch", type=NAME, help="[default: its own]")
@with_repository
def push(_: "Ledger", repository: "Repository", name: str, branch: str | None) -> None:
    """Push a workspace's commits to a remote branch."""
    from runner.dataform.workspaces import Workspace

    Workspace(repository, name).push(branch)


@workspace.command()
@click.option(
    "--older-than",
    type=click.IntRange(0),
    default=7,
    show_default=True,
    metavar="DAYS",
    help="Spare younger workspaces.",
)
@click.option("--yes", is_flag=True, help="Go ahead. Without it, nothing changes.")
@force_option
@with_repository
@format_option
def prune(
    _: "Ledger",
    repository: "Repository",
    older_than: int,
    yes: bool,
    force: bool,
    output_format: str,
) -> None:
    """List the workspaces whose branch is gone; with --yes, delete them."""
    from runner.dataform.prune import prune_workspaces

    prune_workspaces(repository, older_than, yes, force, output_format)
