"""Which of BigQuery's errors will pass, and what to tell the user about the rest."""

from collections.abc import Iterator
from contextlib import contextmanager

from google.api_core.exceptions import GoogleAPICallError, RetryError
from google.auth.exceptions import GoogleAuthError, TransportError
from requests import exceptions as http

from runner.errors import Failure

NO_SPACE = "Fix: free some space in the temporary folder, or name another in TMPDIR."

_PASSING_REASONS = {
    "backendError",
    "badGateway",
    "internalError",
    "jobBackendError",
    "jobInternalError",
    "jobRateLimitExceeded",
    "rateLimitExceeded",
}
_NETWORK_ERRORS = (http.ConnectionError, http.ChunkedEncodingError, http.Timeout, TransportError)
_SIGN_IN = (
    "renew the credentials in the dbt profile (for `method: oauth`, run "
    "`gcloud auth application-default login`)"
)
_FIXES = {
    "bytesBilledLimitExceeded": (
        "raise `max_bytes_billed` in ledger.yml, and `maximum_bytes_billed` if the profile has one"
    ),
    "notFound": "check `project`, `dataset` and `location` in the dbt profile and in ledger.yml",
    "quotaExceeded": "run again when the quota has refilled, or ask for a higher one",
}
# By a word in Google's message; the first that fits.
_GRANTS = {
    "bigquery.jobs.create": "roles/bigquery.jobUser on the project that runs the job",
    "bigquery.datasets.create": "roles/bigquery.user on the project, or create the dataset",
    "JOBS_BY_USER": "roles/bigquery.user on that project",
    "JOBS_BY_FOLDER": "roles/bigquery.resourceViewer on that project's folder",
    "JOBS_BY_ORGANIZATION": "roles/bigquery.resourceViewer on the organization",
    "INFORMATION_SCHEMA.JOBS": "roles/bigquery.resourceViewer on that project",
}


class AccessDenied(Failure):
    """The profile's account lacks a grant."""


def _reported(error: GoogleAPICallError, key: str) -> str:
    return str(next((found.get(key, "") for found in error.errors), ""))


def will_pass(error: Exception) -> bool:
    if not isinstance(error, GoogleAPICallError):
        return isinstance(error, _NETWORK_ERRORS)
    # The reason comes first: a rate limit can be a 403, and the client calls a spent cap a 500.
    if reason := _reported(error, "reason"):
        return reason in _PASSING_REASONS
    return error.code in (408, 429, 500, 502, 503, 504)


@contextmanager
def explained(action: str, grant: str) -> Iterator[None]:
    """Turn the client's errors into a Failure. `grant` is what `action` usually lacks if denied."""
    try:
        yield
    except (GoogleAPICallError, RetryError, GoogleAuthError, http.RequestException) as caught:
        raise _failure(getattr(caught, "cause", None) or caught, action, grant) from caught
    except OSError as error:
        raise Failure(f"could not {action}: {error}\n{NO_SPACE}") from error


def _failure(error: Exception, action: str, grant: str) -> Failure:
    def said(cause: str, fix: str | None) -> str:
        return f"could not {action}: {cause}" + (f"\nFix: {fix}." if fix else "")

    if not isinstance(error, GoogleAPICallError):
        # Only its kind is shown: the text of such an error can quote a header or a token.
        kind = type(error).__name__
        if will_pass(error):
            return Failure(said(f"no answer ({kind})", "check the network, then run again"))
        return Failure(said(f"signing in failed ({kind})", _SIGN_IN))
    reason, message = _reported(error, "reason"), _reported(error, "message") or error.message
    if will_pass(error):
        return Failure(said(message, "BigQuery stayed busy or unavailable, so run again later"))
    if reason == "accessDenied":
        grant = next((role for word, role in _GRANTS.items() if word in message), grant)
        return AccessDenied(said(message, f"grant the profile's account {grant}"))
    return Failure(said(message, _SIGN_IN if error.code == 401 else _FIXES.get(reason)))
