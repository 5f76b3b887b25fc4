"""Errors as BigQuery reports them."""

STATUSES = {
    "invalid": 400,
    "invalidQuery": 400,
    "bytesBilledLimitExceeded": 400,
    "authError": 401,
    "accessDenied": 403,
    "quotaExceeded": 403,
    "notFound": 404,
    "duplicate": 409,
    "rateLimitExceeded": 429,
    "internalError": 500,
    "badGateway": 502,
    "backendError": 503,
}


class BigQueryError(Exception):
    """A failure that a correct statement can meet. An exception block catches it."""

    def __init__(self, message, reason="invalidQuery", status=None):
        super().__init__(message)
        self.reason = reason
        self.status = status or STATUSES[reason]

    def resource(self):
        return {"reason": self.reason, "message": str(self)}


class Rejected(BigQueryError):
    """The statement itself is wrong. No exception block catches it."""


def not_found(kind, name):
    return BigQueryError(f"Not found: {kind} {name.replace('.', ':', 1)}", "notFound")


def already_exists(kind, name):
    return BigQueryError(f"Already Exists: {kind} {name.replace('.', ':', 1)}", "duplicate")
