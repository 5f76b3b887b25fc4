"""Fetch a scheduled query's config from the BigQuery Data Transfer API."""

from google.api_core import exceptions, retry
from google.cloud.bigquery_datatransfer_v1 import DataTransferServiceClient, TransferConfig

from runner.errors import BadInput, Failure
from runner.google_clients import open_client
from runner.ledger import Ledger

_SECONDS = 30.0


def fetch_config(ledger: Ledger, name: str) -> TransferConfig:
    with open_client(
        DataTransferServiceClient, ledger.settings.transfer_endpoint, ledger
    ) as client:
        try:
            config: TransferConfig = client.get_transfer_config(
                name=name, retry=retry.Retry(initial=0.25, timeout=_SECONDS), timeout=_SECONDS
            )
        except (exceptions.NotFound, exceptions.InvalidArgument) as error:
            raise BadInput(
                f"no transfer config {name}: {error.message}\n"
                "Fix: find its name with `bq ls --transfer_config --transfer_location=LOCATION`."
            ) from error
        except exceptions.Forbidden as error:
            raise Failure(
                f"cannot read {name}: {error.message}\n"
                "Fix: enable the BigQuery Data Transfer API and grant bigquery.transfers.get."
            ) from error
        except exceptions.GoogleAPIError as error:
            raise Failure(f"cannot read {name}: {error}") from error
    return config
