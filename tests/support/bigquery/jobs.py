"""Jobs, each run to its end when it arrives: their REST resources and their rows in JOBS."""

import re
import uuid
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

from support.bigquery.catalog import Table
from support.bigquery.errors import BigQueryError, Rejected, already_exists, not_found
from support.bigquery.loads import run_load, table_name
from support.bigquery.script import Script

RESULTS_DATASET = "_results"


def table_reference(name, keys=("projectId", "datasetId", "tableId")):
    return dict(zip(keys, name.rsplit(".", 2), strict=True))


def _listed_table(name):
    return table_reference(name, ("project_id", "dataset_id", "table_id"))


class Jobs:
    def __init__(self, server):
        self.results = {}  # The anonymous table of each query job, by name.
        self._server = server
        self._resources = {}
        self._replies = Counter()

    def as_reported(self, job):
        self._replies[job_id := job["jobReference"]["jobId"]] += 1
        is_running = self._replies[job_id] <= self._server.running_replies
        return job | {"status": {"state": "RUNNING"}} if is_running else job

    def get(self, project, job_id, location):
        job = self._resources.get((project, job_id))
        ran_in = job["jobReference"]["location"].lower() if job else None
        if not job or ran_in not in ([location.lower()] if location else ["us", "eu"]):
            raise not_found("Job", f"{project}.{job_id}")
        return job

    def result(self, job):
        if error := job["status"].get("errorResult"):
            raise BigQueryError(error["message"], error["reason"])
        return self.results[
            "{projectId}.{0}.{jobId}".format(RESULTS_DATASET, **job["jobReference"])
        ]

    def insert(self, project, job, content=None, failure=None):
        """With a `failure`, the job is accepted and then fails with it, having done nothing."""
        reference = {"projectId": project, "jobId": uuid.uuid4().hex, **job.get("jobReference", {})}
        if (project, reference["jobId"]) in self._resources:
            raise already_exists("Job", f"{project}.{reference['jobId']}")
        configuration = job["configuration"]
        for key, value in configuration.get("labels", {}).items():
            if not re.fullmatch(r"[a-z][a-z0-9_-]{0,62}=[a-z0-9_-]{0,63}", f"{key}={value}"):
                raise Rejected(f"Label {key}: {value} has invalid characters", "invalid")
        started = self._server.clock or datetime.now(UTC)
        times = dict.fromkeys(("creationTime", "startTime", "endTime"), started.timestamp() * 1000)
        job = {
            "jobReference": reference,
            "configuration": configuration,
            "user_email": self._server.user,
            "status": {"state": "DONE"},
            "statistics": {key: str(int(ms)) for key, ms in times.items()},
        }
        try:
            if failure:
                raise failure
            if "load" in configuration:
                self._load(job, content, started)
            else:
                self._query(job, started)
        except BigQueryError as error:
            if configuration.get("dryRun"):
                raise
            job["status"] |= {"errorResult": error.resource(), "errors": [error.resource()]}
        reference["location"] = reference.get("location") or "US"
        if not configuration.get("dryRun"):
            self._resources[project, reference["jobId"]] = job
        return job

    def _load(self, job, content, started):
        load, location = job["configuration"]["load"], job["jobReference"].get("location")
        catalog, name = self._server.catalog, table_name(load["destinationTable"])
        count = run_load(catalog, location, load, content)
        job["jobReference"]["location"] = catalog.dataset(name.rpartition(".")[0])["location"]
        job["statistics"]["load"] = {"outputRows": str(count)}
        self._server.loads.append((name, count))
        self._list(job, started, job_type="LOAD", destination_table=_listed_table(name))

    def _query(self, job, started):
        server, reference, configuration = self._server, job["jobReference"], job["configuration"]
        script = Script(server.catalog, server.views, reference, configuration)
        server.statements.append(script)
        script.run()
        reference["location"] = script.location
        if isinstance(script.error, Rejected):
            server.rejected.append(f"{script.error}\n\n{script.sql[:20_000]}")
        ran = [statement for statement in script.inner if statement.ran]
        usage = self._usage(ran)
        if not script.dry_run:
            self._list_query(job, started, script, ran)
        if script.error:
            raise script.error
        last = script.inner[-1] if script.inner and not script.is_script else None
        name = f"{script.project}.{RESULTS_DATASET}.{script.job_id}"
        self.results[name] = replace(script.result or Table("", {}), name=name)
        destination = last.destination if last and last.destination else name
        configuration["query"]["destinationTable"] = table_reference(destination)
        job["statistics"]["totalSlotMs"] = str(usage["total_slot_ms"])
        job["statistics"]["query"] = {
            "statementType": last.type if last else "SCRIPT",
            "totalBytesBilled": str(usage["total_bytes_billed"]),
            "totalBytesProcessed": str(usage["total_bytes_processed"]),
            "totalSlotMs": str(usage["total_slot_ms"]),
            "schema": self.results[name].schema(),
        }
        if last and last.row_count is not None:
            job["statistics"]["query"]["numDmlAffectedRows"] = str(last.row_count)

    def _usage(self, statements):
        count = sum(not statement.error for statement in statements)
        billed = count * self._server.bytes_billed
        return {
            "total_bytes_billed": billed,
            "total_bytes_processed": billed,
            "total_slot_ms": count * self._server.slot_ms,
        }

    def _list_query(self, job, started, script, ran):
        if not script.is_script and ran:
            self._list(job, started, **self._statement_row(ran[0]) | {"query": script.sql})
            return
        error = script.error and script.error.resource()
        kind = "SCRIPT" if script.is_script else None
        row = {"query": script.sql, "statement_type": kind, "error_result": error}
        self._list(job, started, **row, **self._usage(ran))
        prefix = f"script_job_{uuid.uuid4().hex}"
        for index, statement in enumerate(ran):
            # Google does not promise that a child has its parent's labels.
            child = {"job_id": f"{prefix}_{index}", "parent_job_id": script.job_id, "labels": []}
            self._list(job, started, **self._statement_row(statement), **child)

    def _statement_row(self, statement):
        destination = statement.destination or ""
        return self._usage([statement]) | {
            "query": statement.sql,
            "statement_type": statement.type,
            "cache_hit": False,
            "error_result": statement.error and statement.error.resource(),
            "dml_statistics": statement.dml_statistics,
            "destination_table": _listed_table(destination) if "." in destination else None,
            "referenced_tables": [_listed_table(name) for name in statement.tables if "." in name],
        }

    def _list(self, job, started, **columns):
        if not self._server.lists_own_jobs:
            return
        reference, labels = job["jobReference"], job["configuration"].get("labels", {})
        row = {
            "job_id": reference["jobId"],
            "job_type": "QUERY",
            "state": "DONE",
            "priority": "INTERACTIVE",
            "user_email": self._server.user,
            "labels": [{"key": key, "value": value} for key, value in labels.items()],
            **dict.fromkeys(("creation_time", "start_time", "end_time"), started),
        }
        location = reference.get("location") or "US"
        self._server.views.add_job(reference["projectId"], location, row | columns)
