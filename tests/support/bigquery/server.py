"""The loopback server, and the controls that tests have over it."""

import json
import re
import threading
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import yaml

from support.bigquery import engine
from support.bigquery.catalog import Catalog, Table
from support.bigquery.errors import STATUSES, BigQueryError, Rejected
from support.bigquery.information_schema import InformationSchema
from support.bigquery.rest import Api, Reply, Request
from support.bigquery.script import Script

# Servers share one engine, and a job runs alone, which makes each transaction serializable.
_LOCK = threading.RLock()


@dataclass
class _Fault:
    error: BigQueryError
    times: int
    match: str
    when: str


class BigQueryServer:
    project = "test-proj"
    user = "dbt@test-proj.iam.gserviceaccount.com"
    token = "dummy-token"

    def __init__(self):
        self.statements = []  # A Script for each query sent.
        self.rejected = []  # Each invalid statement or request, with the reason.
        self.loads = []  # (table, row count) for each load job that succeeded.
        self.requests = []  # "METHOD path" for each request.
        self.page_size = 10_000
        self.running_replies = 0  # How many replies about each job say that it is still running.
        self.lists_own_jobs = False  # Whether the jobs received appear in JOBS.
        self.bytes_billed = 10 * 2**20  # Reported for each statement, like slot_ms.
        self.slot_ms = 1000
        self.clock = None  # The time of the jobs received; None for now.
        self.catalog = Catalog()
        self.views = InformationSchema(self.user)
        self._faults = []
        self._api = Api(self)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def output(self, **overrides):
        """A dbt profile's output that points here."""
        return {
            "type": "bigquery",
            "method": "oauth-secrets",
            "token": self.token,
            "project": self.project,
            "dataset": "analytics",
            "location": "US",
            "api_endpoint": self.url,
            "job_retries": 0,
            "threads": 1,
        } | overrides

    def write_profile(self, workspace, target="prod", profile="bq_ledger", **overrides):
        declared = {"target": target, "outputs": {target: self.output(**overrides)}}
        return workspace.write("profiles.yml", yaml.safe_dump({profile: declared}))

    def add_jobs(self, jobs, project=None, location=None):
        """Show JOBS-shaped dicts in JOBS. One with the id of an earlier one replaces it."""
        with _LOCK:
            for job in jobs:
                self.views.add_job(
                    project or job.get("project_id") or self.project,
                    location or job.get("location") or "us",
                    job,
                )

    def set_view(self, view, rows, project=None, location="us"):
        """Give the rows of another INFORMATION_SCHEMA view, such as TABLE_STORAGE."""
        with _LOCK:
            self.views.set_rows(project or self.project, location, view, rows)

    def create_dataset(self, name, location="US", **resource):
        """`resource` takes REST fields, such as defaultTableExpirationMs."""
        self.catalog.create_dataset(name, {"location": location, **resource})

    def create_table(self, name, columns, rows=(), partition_column=None, location="US"):
        """`columns` reads like `cost float64, sku struct<id string>`. Makes the dataset too."""
        with _LOCK:
            types = engine.columns_of(columns)
            table = Table(
                name, types, engine.to_rows(types, rows), partition_column=partition_column
            )
            if table.dataset not in self.catalog.datasets:
                self.create_dataset(table.dataset, location)
            self.catalog.create_table(table)

    def table(self, name):
        return self.catalog.table(name)

    def rows(self, name):
        """The rows of `project.dataset.table`, as dicts. Timestamps are naive, in UTC."""
        table = self.table(name)
        return self.query(f"select * from `{name}`") if table.view_query else table.records()

    def query(self, sql, location=None):
        """Run a test's own SQL, which is not recorded. Returns its last select's rows."""
        reference = {"projectId": self.project, "jobId": "test", "location": location}
        script = Script(self.catalog, self.views, reference, {"query": {"query": sql}})
        with _LOCK:
            script.run()
        if script.error:
            raise script.error
        return script.result.records() if script.result else []

    def deny(self, name, permission="bigquery.jobs.listAll"):
        """Refuse every table whose name has these whole parts: `JOBS_BY_USER`, `shop.region-eu`."""
        self.catalog.denied[name] = permission

    def allow(self, name):
        del self.catalog.denied[name]

    def fail(self, status, times=1, match="", reason=None, message="Injected fault", when="before"):
        """Fail the next requests whose "METHOD path body" has the pattern `match`.

        `when` is "before" the request takes effect, "after" it (a lost reply), or "in_job": the job
        is accepted and ends in that error.
        """
        reason = reason or next(name for name, code in STATUSES.items() if code == status)
        self._faults.append(_Fault(BigQueryError(message, reason, status), times, match, when))

    def clear_faults(self):
        self._faults.clear()

    def _next_fault(self, request):
        for fault in self._faults:
            text = f"{request.method} {request.path} {request.body.decode(errors='replace')}"
            if fault.times and re.search(fault.match, text):
                fault.times -= 1
                return {fault.when: fault.error}
        return {}

    def _answer(self, request):
        with _LOCK:
            self.requests.append(f"{request.method} {request.path}")
            fault = self._next_fault(request)
            request.job_failure = fault.get("in_job")
            if "before" in fault:
                return _error_reply(fault["before"])
            try:
                reply = self._api.answer(request)
            except BigQueryError as error:
                reply = _error_reply(error)
                if isinstance(error, Rejected) and not any(str(error) in r for r in self.rejected):
                    self.rejected.append(str(error))
            except Exception:
                # A 500 would only be retried.
                self.rejected.append(f"A fault in the test server: {traceback.format_exc()}")
                reply = _error_reply(Rejected(self.rejected[-1]))
            return _error_reply(fault["after"]) if "after" in fault else reply


def _error_reply(error):
    body = {"code": error.status, "message": str(error), "errors": [error.resource()]}
    return Reply({"error": body}, error.status)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        arguments = dict(parse_qsl(url.query))
        request = Request(self.command, unquote(url.path), arguments, self.headers, body)
        reply = self.server.answer(request)
        content = json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for header in reply.headers:
            self.send_header(*header)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass
