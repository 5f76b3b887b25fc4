"""`dataform run`, from compiling to the exit code."""

import click

from runner.console import note, warn
from runner.dataform.compile import Source, compile_source
from runner.dataform.invoke import Selection, follow, invocation_config, start
from runner.dataform.repository import Repository
from runner.dataform.task_log import print_task_log, update_ledger
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.sources.dataform.api import ApiFailure
from runner.sources.dataform.names import bare_id
from runner.sources.dataform.rows import Message, run_state


class Interrupted(click.ClickException):
    exit_code = 130


def run_workflow(
    ledger: Ledger,
    repository: Repository,
    source: Source,
    selection: Selection,
    cancel_on_interrupt: bool,
    output_format: str,
) -> None:
    invocation = _start(repository, source, selection)
    run_id = bare_id(invocation.name)
    later = f"Land it with `bq-ledger ingest {invocation.name}`."
    try:
        note(f"Started {invocation.name}")
        invocation = follow(repository.api, invocation.name)
    except KeyboardInterrupt:
        fate = _cancel(repository, invocation) if cancel_on_interrupt else "goes on in Dataform"
        raise Interrupted(f"interrupted. Run {run_id} {fate}. {later}") from None
    except ApiFailure as failure:
        raise Failure(
            f"{failure.message}\nRun {run_id} was started and is not stopped. {later}"
        ) from failure
    state = run_state(invocation)
    try:
        update_ledger(ledger, invocation)
        print_task_log(ledger, invocation, output_format)
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted. Run {run_id} had ended as {state}. {later}") from None
    except (Failure, BadInput) as failure:
        # A scheduler that saw a failure here would run a good workflow again.
        warn(f"the task log is not available: {failure.message}\n{later}")
    if state != "SUCCEEDED":
        raise Failure(f"run {run_id} ended as {state}")
    note(f"Run {run_id} succeeded")


def _start(repository: Repository, source: Source, selection: Selection) -> Message:
    fate = "No run was started."
    try:
        compilation = compile_source(repository, source)
        config = invocation_config(repository.api, compilation, selection)
        fate = "The run may have started, and if so it goes on: check in Dataform."
        return start(repository, compilation, config)
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted. {fate}") from None


def _cancel(repository: Repository, invocation: Message) -> str:
    try:
        repository.api.call("cancel_workflow_invocation", name=invocation.name)
    except ApiFailure as failure:
        warn(failure.message)
        return "could not be cancelled, and goes on unless it has ended"
    return "is being cancelled"
