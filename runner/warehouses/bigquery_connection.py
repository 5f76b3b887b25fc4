"""BigQuery, reached with a dbt profile's credentials. Every job is labelled, and runs once."""

import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from dbt.adapters.bigquery.clients import _create_bigquery_client
from dbt.adapters.bigquery.credentials import BigQueryCredentials
from dbt_common.dataclass_schema import ValidationError
from dbt_common.exceptions import DbtBaseException
from google.api_core.exceptions import Conflict, NotFound
from google.api_core.retry import Retry, exponential_sleep_generator
from google.auth.exceptions import GoogleAuthError
from google.cloud import bigquery

from runner.errors import BadInput, Failure
from runner.warehouses.bigquery_errors import explained, will_pass

LABELS = {"bq_ledger": "runner"}
READER = "roles/bigquery.dataViewer on the ledger's datasets"
WRITER = "roles/bigquery.dataEditor on the ledger's datasets"

# In seconds. The profile's job_retry_deadline_seconds and job_execution_timeout_seconds win.
_RETRY_DEADLINE = 120
_JOB_TIMEOUT = 1800
_REQUEST_TIMEOUT = 120
_FIRST_PAUSE = 0.25
# In this order, because a bool is an int and a datetime is a date.
_PARAMETER_TYPES = {
    bool: "BOOL",
    int: "INT64",
    float: "FLOAT64",
    datetime: "TIMESTAMP",
    date: "DATE",
}


class BigQueryConnection:
    """`output` is a dbt-bigquery target. It needs no dataset, so it also serves a DuckDB ledger."""

    def __init__(self, output: Mapping[str, Any], max_bytes_billed: int) -> None:
        # The public factory answers a malformed key by starting gcloud's interactive login.
        credentials, self._client = sign_in(output, _create_bigquery_client)
        self.project: str = credentials.database
        self.execution_project: str = credentials.execution_project
        self.location: str | None = credentials.location
        self._max_bytes = min(
            max_bytes_billed, credentials.maximum_bytes_billed or max_bytes_billed
        )
        self._job_timeout = credentials.job_execution_timeout_seconds or _JOB_TIMEOUT
        deadline = credentials.job_retry_deadline_seconds or _RETRY_DEADLINE
        self._retry = Retry(will_pass, initial=_FIRST_PAUSE, maximum=20, timeout=deadline)
        self._patience: dict[str, Any] = {"retry": self._retry, "timeout": _REQUEST_TIMEOUT}
        self._folder = TemporaryDirectory(prefix="bq-ledger-")
        self.folder = Path(self._folder.name)

    def close(self) -> None:
        self._client.close()
        self._folder.cleanup()

    def query_in(
        self, project: str | None, location: str | None, sql: str, /, **parameters: Any
    ) -> pa.RecordBatchReader:
        """Run a query as a job of `project` in `location`; None means the profile's own.

        Timestamp columns are naive, in UTC. The reader cannot fail halfway, because all pages are
        on disk by the time it is returned. It lasts until `close`.
        """
        path = str(self.folder / f"{uuid.uuid4().hex}.arrow")
        with explained("query BigQuery", READER):
            job = self._query(project, location, sql, parameters)
            batches = _batches(job.result(job_retry=None, **self._patience))
            first = next(batches)
            with pa.OSFile(path, "wb") as file, pa.ipc.new_stream(file, first.schema) as spool:
                spool.write_batch(first)
                for batch in batches:
                    spool.write_batch(batch)
        return pa.ipc.open_stream(pa.OSFile(path))

    def execute(self, sql: str, action: str) -> None:
        with explained(action, WRITER):
            self._query(None, None, sql, {})

    def table_names(self, dataset: str) -> set[str] | None:
        """None if there is no such dataset."""
        with explained(f"list the tables of {self.project}.{dataset}", READER):
            try:
                tables = self._client.list_tables(self._dataset(dataset), **self._patience)
                names = {table.table_id for table in tables}
                if not self.location:
                    # Outside the US and EU, a job can be found again only with its location.
                    found = self._client.get_dataset(self._dataset(dataset), **self._patience)
                    self.location = found.location
                return names
            except NotFound:
                return None

    def location_of(self, dataset: str) -> str:
        """The profile's location, or else the dataset's; BigQuery's default if there is neither."""
        with explained(f"find {self.project}.{dataset}", READER), suppress(NotFound):
            self.location = (
                self.location
                or self._client.get_dataset(self._dataset(dataset), **self._patience).location
            )
        return self.location or "US"

    def create_dataset(self, name: str, labels: Mapping[str, str] | None = None) -> None:
        dataset = bigquery.Dataset(self._dataset(name))
        dataset.location = self.location
        dataset.labels = dict(labels or {})
        with explained(f"create {self.project}.{name}", "roles/bigquery.user on the project"):
            self._client.create_dataset(dataset, exists_ok=True, **self._patience)

    def dataset_labels(self) -> dict[str, dict[str, str]]:
        with explained(f"list the datasets of {self.project}", "roles/bigquery.user on it"):
            datasets = self._client.list_datasets(self.project, **self._patience)
            return {dataset.dataset_id: dataset.labels for dataset in datasets}

    def drop_dataset(self, name: str) -> None:
        with explained(f"drop {self.project}.{name}", "roles/bigquery.dataOwner on it"):
            self._client.delete_dataset(
                self._dataset(name), delete_contents=True, not_found_ok=True, **self._patience
            )

    def append_parquet(self, dataset: str, table: str, path: Path) -> None:
        config = bigquery.LoadJobConfig(
            source_format="PARQUET",
            write_disposition="WRITE_APPEND",
            # A table that a load made would lack its partitions and take the default expiry.
            create_disposition="CREATE_NEVER",
            labels=LABELS,
        )
        destination = self._dataset(dataset)
        with explained(f"load {self.project}.{dataset}.{table}", WRITER), path.open("rb") as file:
            self._run(
                lambda **job: self._client.load_table_from_file(
                    file,
                    destination.table(table),
                    rewind=True,
                    size=path.stat().st_size,
                    num_retries=0,
                    job_config=config,
                    **job,
                )
            )

    def _dataset(self, name: str) -> bigquery.DatasetReference:
        return bigquery.DatasetReference(self.project, name)

    def _query(
        self, project: str | None, location: str | None, sql: str, parameters: Mapping[str, Any]
    ) -> Any:
        config = bigquery.QueryJobConfig(
            labels=LABELS,
            maximum_bytes_billed=self._max_bytes,
            job_timeout_ms=self._job_timeout * 1000,
            query_parameters=[_parameter(name, value) for name, value in parameters.items()],
        )
        once: dict[str, Any] = {"retry": None, "job_retry": None}
        return self._run(
            lambda **job: self._client.query(sql, config, **once, **job), project, location
        )

    def _run(
        self, start: Callable[..., Any], project: str | None = None, location: str | None = None
    ) -> Any:
        """Retry under one job id, which BigQuery runs only once, until that job has failed."""
        job_id = _new_job_id()
        where: dict[str, Any] = {
            "project": project or self.execution_project,
            "location": location or self.location,
        }

        def attempt() -> Any:
            nonlocal job_id
            try:
                job = start(job_id=job_id, timeout=_REQUEST_TIMEOUT, **where)
            except Conflict:
                job = self._client.get_job(job_id, **where, **self._patience)
            self._wait_for(job)
            if job.error_result:
                job_id = _new_job_id()
                raise job.exception()
            return job

        return self._retry(attempt)()

    def _wait_for(self, job: Any) -> None:
        deadline = time.monotonic() + self._job_timeout
        pauses = exponential_sleep_generator(initial=_FIRST_PAUSE, maximum=5, multiplier=1.5)
        while job.state != "DONE":
            if time.monotonic() > deadline:
                raise Failure(
                    f"BigQuery job {job.job_id} did not finish in {self._job_timeout} s.\n"
                    "Fix: raise `job_execution_timeout_seconds` in the dbt profile, or run again."
                )
            time.sleep(next(pauses))
            job.reload(**self._patience)


def _new_job_id() -> str:
    return f"bq_ledger_{uuid.uuid4().hex}"


def sign_in(output: Mapping[str, Any], connect: Callable[[Any], Any]) -> tuple[Any, Any]:
    """The errors met here can quote a secret, so none is passed on."""
    try:
        given = {"schema": "unused"} | BigQueryCredentials.translate_aliases(dict(output))
        BigQueryCredentials.validate(given)
        credentials = BigQueryCredentials.from_dict(given)
        return credentials, connect(credentials)
    except ValidationError as error:
        key = f"`{error.path[0]}`" if error.path else "`method` or `project`"
        raise BadInput(f"the dbt profile's {key} is missing or not valid for BigQuery") from None
    except (DbtBaseException, GoogleAuthError, OSError, TypeError, ValueError) as error:
        raise Failure(
            f"the dbt profile gives no usable credentials ({type(error).__name__}).\n"
            "Fix: check its key file or secrets with `dbt debug`; for `method: oauth`, "
            "run `gcloud auth application-default login`."
        ) from None


def _parameter(name: str, value: Any) -> Any:
    is_list = isinstance(value, list | tuple)
    sample = next(iter(value), "") if is_list else value
    kinds = (kind for python, kind in _PARAMETER_TYPES.items() if isinstance(sample, python))
    parameter = bigquery.ArrayQueryParameter if is_list else bigquery.ScalarQueryParameter
    return parameter(name, next(kinds, "STRING"), value)


def _batches(rows: bigquery.table.RowIterator) -> Iterator[pa.RecordBatch]:
    """At least one batch, even of no rows."""
    for batch in rows.to_arrow_iterable():
        yield batch.cast(
            pa.schema(
                (
                    field.name,
                    pa.timestamp("us") if pa.types.is_timestamp(field.type) else field.type,
                )
                for field in batch.schema
            )
        )
