"""Open one of Google's gRPC clients with the right endpoint and credentials."""

from typing import Any

import google.auth
import grpc
from google.auth.exceptions import GoogleAuthError

from runner.errors import Failure
from runner.ledger import Ledger

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def open_client(client_type: Any, endpoint: str | None, ledger: Ledger) -> Any:
    if endpoint and endpoint.rpartition(":")[0] in _LOOPBACK:
        options = {"grpc.max_receive_message_length": -1, "grpc.enable_http_proxy": 0}
        channel = grpc.insecure_channel(endpoint, options=list(options.items()))
        return client_type(transport=client_type.get_transport_class("grpc")(channel=channel))
    return client_type(
        credentials=credentials_for(ledger), client_options={"api_endpoint": endpoint}
    )


def credentials_for(ledger: Ledger) -> Any:
    if output := ledger.google_output:
        from dbt.adapters.bigquery.credentials import create_google_credentials

        from runner.warehouses.bigquery_connection import sign_in

        return sign_in(output, create_google_credentials)[1]
    try:
        return google.auth.default()[0]
    except GoogleAuthError as error:
        raise Failure(
            "no Google credentials: run `gcloud auth application-default login`, "
            f"or use a BigQuery target ({error})"
        ) from error
