"""Calls to the Dataform API: paced, timed out, retried, and explained when they fail."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from google.api_core import exceptions, retry
from google.cloud import dataform_v1

from runner.errors import Failure
from runner.google_clients import open_client
from runner.ledger import Ledger
from runner.sources.dataform.rows import Message

CALL_SECONDS = 120.0
FIRST_RETRY_SECONDS = 1.0
# Quotas refill by the minute, so retries must outlast one.
RETRY_SECONDS = 150.0
# Half of the project's quota, which its other users share.
CALLS_PER_MINUTE = 3000
PAGE_SIZE = 1000

_READS = ("get_", "list_", "query_", "fetch_")


class ApiFailure(Failure):
    """Dataform answered with an error."""


class Missing(ApiFailure):
    """It does not exist, or has expired."""


class AlreadyThere(ApiFailure):
    pass


class OverQuota(ApiFailure):
    """Dataform kept turning the request away, so it had no effect."""


class Outage(ApiFailure):
    """No answer, or a fault on Google's side. The request may have had its effect."""


def _is_over_quota(error: Exception) -> bool:
    return isinstance(error, exceptions.TooManyRequests)


def _is_sign_in(error: Exception) -> bool:
    # gRPC reports a token that cannot be refreshed as if the server were unavailable.
    revoked = any(sign in str(error) for sign in ("invalid_grant", "Reauthentication"))
    return revoked or isinstance(error, exceptions.Unauthorized)


def _is_outage(error: Exception) -> bool:
    lasting = _is_sign_in(error) or isinstance(error, exceptions.MethodNotImplemented)
    return isinstance(error, exceptions.ServerError) and not lasting


def _is_passing(error: Exception) -> bool:
    return _is_over_quota(error) or _is_outage(error)


def _explain(error: Any, method: str, resource: str) -> ApiFailure:
    said = f"Dataform could not {method.replace('_', ' ')} for {resource}: {error.message}"
    if _is_over_quota(error):
        return OverQuota(
            f"{said}\nThe quota stayed used up: try again later, or ask for more Dataform quota."
        )
    if _is_outage(error):
        return Outage(f"{said}\nThe service failed or cannot be reached: try again later.")
    if _is_sign_in(error):
        return ApiFailure(
            f"{said}\nRenew the target's credentials, or run "
            "`gcloud auth application-default login`."
        )
    if isinstance(error, exceptions.Forbidden):
        role = "viewer" if method.startswith(_READS) else "editor"
        return ApiFailure(
            f"{said}\nGrant roles/dataform.{role} on the repository, and check that "
            "dataform.googleapis.com is enabled."
        )
    if isinstance(error, exceptions.NotFound):
        return Missing(f"{said}\nCheck each part of the name. Invocations expire after 90 days.")
    return AlreadyThere(said) if isinstance(error, exceptions.AlreadyExists) else ApiFailure(said)


class Pace:
    """Holds callers back once a minute's allowance is spent."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=CALLS_PER_MINUTE)
        self._lock = threading.Lock()

    def reserve(self, now: float) -> float:
        """Take the next turn. Returns the seconds until it comes."""
        with self._lock:
            spent = len(self._recent) == self._recent.maxlen
            turn = max(now, self._recent[0] + 60) if spent else now
            self._recent.append(turn)
        return turn - now


class Api:
    """Methods and request fields have the client's own names. Replies are plain protobufs."""

    def __init__(self, client: dataform_v1.DataformClient) -> None:
        self._client = client
        self._pace = Pace()
        self._closed = False

    def call(self, method: str, **request: Any) -> Message:
        """For a request that is safe to send twice."""
        return self._send(method, request, _is_passing)

    def call_once(self, method: str, **request: Any) -> Message:
        """Sent again only after a refusal, which shows that it had no effect."""
        return self._send(method, request, _is_over_quota)

    def items(self, method: str, field: str, **request: Any) -> Iterator[Message]:
        """The repeated `field` of every page."""
        token = ""
        unreachable: set[str] = set()
        while True:
            page = self.call(method, **request, page_size=PAGE_SIZE, page_token=token)
            yield from getattr(page, field)
            unreachable.update(getattr(page, "unreachable", ()))
            if not (token := page.next_page_token):
                break
        if unreachable:
            raise Outage(
                f"Dataform could not reach {', '.join(sorted(unreachable))}, so its list for "
                f"{request['parent']} is incomplete: try again later."
            )

    def invocations(self, repository: str) -> Iterator[Message]:
        return self.items("list_workflow_invocations", "workflow_invocations", parent=repository)

    def actions(self, invocation: str) -> Iterator[Message]:
        method = "query_workflow_invocation_actions"
        return self.items(method, "workflow_invocation_actions", name=invocation)

    def compiled_actions(self, compilation: str) -> Iterator[Message]:
        method = "query_compilation_result_actions"
        return self.items(method, "compilation_result_actions", name=compilation)

    def close(self) -> None:
        self._closed = True
        self._client.transport.close()

    def _send(
        self, method: str, request: dict[str, Any], worth_retrying: Callable[[Exception], bool]
    ) -> Message:
        def attempt() -> Any:
            time.sleep(self._pace.reserve(time.monotonic()))
            return getattr(self._client, method)(request=request, timeout=CALL_SECONDS)

        retrying = retry.Retry(
            lambda error: not self._closed and worth_retrying(error),
            initial=FIRST_RETRY_SECONDS,
            maximum=20,
            timeout=RETRY_SECONDS,
        )
        try:
            reply = retrying(attempt)()
        except exceptions.GoogleAPIError as error:
            cause = error.cause if isinstance(error, exceptions.RetryError) else error
            raise _explain(cause, method, request.get("name") or request["parent"]) from error
        # The pager would fetch further pages unpaced.
        reply = next(reply.pages) if hasattr(type(reply), "pages") else reply
        return None if reply is None else type(reply).pb(reply)


@contextmanager
def connect(ledger: Ledger) -> Iterator[Api]:
    api = Api(open_client(dataform_v1.DataformClient, ledger.settings.dataform_endpoint, ledger))
    try:
        yield api
    finally:
        api.close()
