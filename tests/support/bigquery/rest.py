"""The methods of BigQuery's REST API that dbt and the runner call."""

import json
import re
import uuid
from dataclasses import dataclass, replace
from datetime import timedelta
from email.message import Message

from support.bigquery import engine
from support.bigquery.catalog import DAY_MS, Table, now_ms
from support.bigquery.errors import BigQueryError, Rejected, already_exists
from support.bigquery.jobs import Jobs, table_reference
from support.bigquery.loads import table_name
from support.bigquery.values import EPOCH, rest_fields_sql, rest_row

_NAME = "([^/]+)"
_PROJECT = f"/bigquery/v2/projects/{_NAME}"
_DATASET = f"{_PROJECT}/datasets/{_NAME}"
_TABLE = f"{_DATASET}/tables/{_NAME}"
_ROUTES = {
    f"GET {_PROJECT}/datasets": "list_datasets",
    f"POST {_PROJECT}/datasets": "insert_dataset",
    f"GET {_DATASET}": "get_dataset",
    f"PATCH {_DATASET}": "patch_dataset",
    f"DELETE {_DATASET}": "delete_dataset",
    f"GET {_DATASET}/routines": "list_routines",
    f"GET {_DATASET}/tables": "list_tables",
    f"POST {_DATASET}/tables": "insert_table",
    f"GET {_TABLE}": "get_table",
    f"PATCH {_TABLE}": "patch_table",
    f"DELETE {_TABLE}": "delete_table",
    f"GET {_TABLE}/data": "list_rows",
    f"POST {_PROJECT}/jobs": "insert_job",
    f"GET {_PROJECT}/jobs/{_NAME}": "get_job",
    f"POST {_PROJECT}/jobs/{_NAME}/cancel": "cancel_job",
    f"POST {_PROJECT}/queries": "query",
    f"GET {_PROJECT}/queries/{_NAME}": "get_query_results",
    f"POST /upload{_PROJECT}/jobs": "begin_upload",
    f"PUT /upload{_PROJECT}/jobs": "continue_upload",
}


@dataclass
class Request:
    method: str
    path: str
    arguments: dict
    headers: Message
    body: bytes
    job_failure: BigQueryError | None = None

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: dict
    status: int = 200
    headers: tuple = ()


class Api:
    def __init__(self, server):
        self._server = server
        self._catalog = server.catalog
        self._jobs = Jobs(server)
        self._uploads = {}

    def answer(self, request):
        for route, method in _ROUTES.items():
            if found := re.fullmatch(route, f"{request.method} {request.path}"):
                reply = getattr(self, method)(request, *found.groups())
                if isinstance(reply, dict) and "status" in reply:
                    reply = self._jobs.as_reported(reply)
                return reply if isinstance(reply, Reply) else Reply(reply or {})
        raise Rejected(f"This server does not answer {request.method} {request.path}", "invalid")

    def _page(self, arguments, count, token="nextPageToken"):
        """The slice to send, and the reply's token if more follows."""
        start = int(arguments.get("pageToken") or arguments.get("startIndex") or 0)
        stop = start + min(int(arguments.get("maxResults", count)), self._server.page_size)
        return slice(start, stop), {token: str(stop)} if stop < count else {}

    def _listing(self, request, key, items):
        page, more = self._page(request.arguments, len(items))
        return {key: items[page], **more} if items else {}

    def _rows(self, arguments, table):
        page, more = self._page(arguments, len(table.rows), "pageToken")
        rows = [rest_row(row, table.columns) for row in table.records(page.start, page.stop)]
        return {"totalRows": str(len(table.rows)), **more, **({"rows": rows} if rows else {})}

    def list_datasets(self, request, project):
        found = [d for name, d in self._catalog.datasets.items() if name.startswith(f"{project}.")]
        return self._listing(request, "datasets", found)

    def insert_dataset(self, request, project):
        dataset = request.json()["datasetReference"]["datasetId"]
        return self._catalog.create_dataset(f"{project}.{dataset}", request.json())

    def get_dataset(self, _, *path):
        self._catalog.check_access(".".join(path))
        return self._catalog.dataset(".".join(path))

    def patch_dataset(self, request, *path):
        self.get_dataset(request, *path).update(request.json())
        return self.get_dataset(request, *path)

    def delete_dataset(self, request, *path):
        self._catalog.drop_dataset(".".join(path), "deleteContents" in request.arguments)

    def list_routines(self, request, *path):
        self.get_dataset(request, *path)

    def list_tables(self, request, *path):
        self.get_dataset(request, *path)
        found = [t for t in self._catalog.tables.values() if t.dataset == ".".join(path)]
        return self._listing(request, "tables", [_table_summary(table) for table in found])

    def _table(self, path):
        name = ".".join(path)
        self._catalog.check_access(name)
        return self._jobs.results.get(name) or self._catalog.table(name)

    def insert_table(self, request, *_):
        given = request.json()
        name = table_name(given["tableReference"])
        self._catalog.check_access(name)
        if name in self._catalog.tables:
            raise already_exists("Table", name)
        table = Table(
            name,
            engine.columns_of(rest_fields_sql(given["schema"]["fields"])),
            partition_column=(given.get("timePartitioning") or {}).get("field"),
            cluster_by=tuple((given.get("clustering") or {}).get("fields", ())),
        )
        options = {key: value for key, value in _options(given).items() if value is not None}
        self._catalog.create_table(table, options)
        return self.get_table(request, name)

    def get_table(self, _, *path):
        table = self._table(path)
        resource = {"schema": table.schema(), "numRows": str(len(table.rows))}
        return _table_summary(table) | resource | {"description": table.options.get("description")}

    def patch_table(self, request, *path):
        table, given = self._table(path), request.json()
        if "schema" in given:
            columns = engine.columns_of(rest_fields_sql(given["schema"]["fields"]))
            if any(columns.get(name) != type_ for name, type_ in table.columns.items()):
                raise BigQueryError(f"Provided Schema does not match Table {table.name}", "invalid")
            table = replace(table, columns=columns, rows=engine.to_rows(columns, table.records()))
        self._catalog.tables[table.name] = table.with_options(_options(given))
        return self.get_table(request, *path)

    def delete_table(self, _, *path):
        del self._catalog.tables[self._table(path).name]

    def list_rows(self, request, *path):
        return self._rows(request.arguments, self._table(path))

    def insert_job(self, request, project):
        return self._jobs.insert(project, request.json(), failure=request.job_failure)

    def get_job(self, request, project, job_id):
        return self._jobs.get(project, job_id, request.arguments.get("location"))

    def cancel_job(self, request, project, job_id):
        return {"job": self.get_job(request, project, job_id)}

    def query(self, request, project):
        given = request.json()
        configuration = {key: given[key] for key in ("labels", "dryRun") if key in given}
        job = {
            "jobReference": {"location": given.get("location")},
            "configuration": configuration | {"query": given},
        }
        return self._results(given, self._jobs.insert(project, job, failure=request.job_failure))

    def get_query_results(self, request, project, job_id):
        return self._results(request.arguments, self.get_job(request, project, job_id))

    def _results(self, arguments, job):
        table = self._jobs.result(job)
        reply = {"jobReference": job["jobReference"], "jobComplete": True}
        return job["statistics"]["query"] | reply | self._rows(arguments, table)

    def begin_upload(self, request, project):
        if request.arguments["uploadType"] == "multipart":
            boundary = f"--{request.headers.get_boundary()}".encode()
            job, content = (
                part.partition(b"\r\n\r\n")[2].removesuffix(b"\r\n")
                for part in request.body.split(boundary)[1:3]
            )
            return self._jobs.insert(project, json.loads(job), content, request.job_failure)
        upload_id = uuid.uuid4().hex
        self._uploads[upload_id] = (request, bytearray())
        return Reply({}, headers=[("Location", f"{self._server.url}{request.path}?id={upload_id}")])

    def continue_upload(self, request, project):
        opening, content = self._uploads[request.arguments["id"]]
        start, size = re.fullmatch(r"bytes (\d*).*/(.+)", request.headers["Content-Range"]).groups()
        content[int(start or len(content)) :] = request.body
        if size != str(len(content)):
            return Reply({}, 308, [("Range", f"bytes=0-{len(content) - 1}")])
        failure = opening.job_failure or request.job_failure
        return self._jobs.insert(project, opening.json(), bytes(content), failure)


def _table_summary(table):
    resource = {
        "tableReference": table_reference(table.name),
        "type": "VIEW" if table.view_query else "TABLE",
        "labels": table.options.get("labels", {}),
        "creationTime": str(now_ms()),
    }
    if expiry := table.options.get("expiration_timestamp"):
        resource["expirationTime"] = str((expiry - EPOCH) // timedelta(milliseconds=1))
    if table.partition_column:
        resource["timePartitioning"] = {"type": "DAY", "field": table.partition_column}
        if days := table.options.get("partition_expiration_days"):
            resource["timePartitioning"]["expirationMs"] = str(int(days * DAY_MS))
    if table.cluster_by:
        resource["clustering"] = {"fields": list(table.cluster_by)}
    return resource


def _options(resource):
    """The options that a table resource sets or clears."""
    options = {key: resource[key] for key in ("description", "labels") if key in resource}
    if "expirationTime" in resource:
        ms = resource["expirationTime"]
        options["expiration_timestamp"] = ms and EPOCH + timedelta(milliseconds=int(ms))
    if "expirationMs" in (partitioning := resource.get("timePartitioning") or {}):
        ms = partitioning["expirationMs"]
        options["partition_expiration_days"] = ms and int(ms) / DAY_MS
    return options
