"""Ingest an invocation when Dataform logs that it has ended. See deploy/dataform-events/.

A message that can never succeed is logged and acknowledged. Any other fault answers with an
error, which makes Pub/Sub deliver it again.
"""

import base64
import json
import logging
import threading
from typing import Annotated, Any

import click
import flask
import functions_framework
from cloudevents.http.event import CloudEvent
from pydantic import AliasPath, BaseModel, Field, ValidationError

from runner.errors import Failure
from runner.ledger import Ledger
from runner.profiles import DEFAULT_PROFILE, find_target
from runner.settings import load_settings
from runner.sources.dataform.api import Missing, connect
from runner.sources.dataform.live import land_invocations
from runner.sources.dataform.rows import FINISHED, run_state

log = logging.getLogger(__name__)

_COMPLETION_LOG = (
    r"^projects/[^/]+/logs/dataform\.googleapis\.com%2Fworkflow_invocation_completion$"
)
# A redelivery that overtakes its original must see what that landed.
_one_at_a_time = threading.Lock()


def _at(*path: str, **constraints: Any) -> Any:
    return Field(validation_alias=AliasPath(*path), **constraints)


class Completion(BaseModel):
    """The log entry. It only names the invocation: every fact comes from the API."""

    log_name: Annotated[str, _at("logName", pattern=_COMPLETION_LOG)]
    location: Annotated[str, _at("resource", "labels", "location")]
    repository_id: Annotated[str, _at("resource", "labels", "repository_id")]
    invocation_id: Annotated[str, _at("jsonPayload", "workflowInvocationId", pattern=r"^[\w-]+$")]
    container: str = _at("resource", "labels", "resource_container", default="")

    def repositories(self) -> list[str]:
        """Its repository's name by project id and, where the entry gives it, by number."""
        return [
            f"projects/{project}/locations/{self.location}/repositories/{self.repository_id}"
            for project in (self.log_name.split("/")[1], self.container.removeprefix("projects/"))
        ]


@functions_framework.http
def on_push(request: flask.Request) -> tuple[str, int]:
    """For a Pub/Sub push subscription."""
    try:
        _handle(request.get_data())
    except click.ClickException as failure:
        log.error("Asking for a retry: %s", failure.message)
        return "", 503
    return "", 204


@functions_framework.cloud_event
def on_event(event: CloudEvent) -> None:
    """For an Eventarc trigger. The framework answers an exception with status 500."""
    _handle(event.data)


def _handle(delivery: Any) -> None:
    completion = _read(delivery)
    if not completion:
        return
    # Naming the profile refuses the default DuckDB file, which would vanish with the instance.
    ledger = Ledger(load_settings(None), find_target(DEFAULT_PROFILE, None, None, None))
    names = completion.repositories()
    if repository := next((name for name in names if name in ledger.settings.dataform), None):
        _ingest(ledger, repository, completion.invocation_id)
    else:
        log.warning("Dropped a message: %r is not in the `dataform` setting", names[0])


def _read(delivery: Any) -> Completion | None:
    try:
        envelope = json.loads(delivery) if isinstance(delivery, bytes) else delivery
        return Completion.model_validate_json(base64.b64decode(envelope["message"]["data"]))
    except ValidationError as error:
        cause = "; ".join(f"{each['loc']}: {each['msg']}" for each in error.errors())
    except (ValueError, LookupError, TypeError, RecursionError):
        cause = "no base64 in message.data"
    log.warning("Dropped a message that is not a Dataform completion entry: %s", cause)
    return None


def _ingest(ledger: Ledger, repository: str, invocation_id: str) -> None:
    name = f"{repository}/workflowInvocations/{invocation_id}"
    with connect(ledger) as api:
        try:
            invocation = api.call("get_workflow_invocation", name=name)
        except Missing:
            log.warning("Dropped a message: %s has expired or was deleted", name)
            return
        if run_state(invocation) not in FINISHED:
            raise Failure(f"the API does not yet show the end of {name}")
        with _one_at_a_time, ledger.writing() as warehouse:
            land_invocations(api, warehouse, repository, [invocation])
