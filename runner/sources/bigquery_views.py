"""Land the live BigQuery sources that a build cannot read: other regions, or all for DuckDB."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from runner.console import console, note
from runner.errors import Failure
from runner.ledger import Ledger
from runner.live_macros import live_macros
from runner.warehouses.base import Warehouse

if TYPE_CHECKING:
    from runner.warehouses.bigquery_connection import BigQueryConnection

# One read, as the macro plan_read gives it.
Read = dict[str, Any]


def ingest_views(ledger: Ledger, warehouse: Warehouse) -> bool:
    macros = live_macros(ledger.settings, warehouse)
    home = warehouse.home_scope()
    failures = []
    with connections(ledger) as connection_for:
        for is_jobs in (True, False):
            for read in macros.live_reads(is_jobs):
                if home and read["location"] == home["location"]:
                    continue
                error = _land(warehouse, read, connection_for)
                if error and read["is_asked_for"]:
                    failures.append(macros.unreadable_message(read, error))
    if home:
        note(f"Sources in {home['location']} are read in SQL by `build`.")
    if failures:
        raise Failure("\n".join(failures))
    return any(
        source["scopes"] for is_jobs in (True, False) for source in macros.live_sources(is_jobs)
    )


@contextmanager
def connections(ledger: Ledger) -> Iterator[Callable[[str], "BigQueryConnection"]]:
    """A connection for reading each project, opened when first needed."""
    with ExitStack() as stack:

        @cache
        def connection_for(project: str) -> "BigQueryConnection":
            from runner.warehouses.bigquery_connection import BigQueryConnection

            output = ledger.google_output or {"method": "oauth", "project": project}
            connection = BigQueryConnection(output, ledger.settings.max_bytes_billed)
            return stack.enter_context(closing(connection))

        yield connection_for


def billed_project(read: Read) -> str | None:
    """A read of JOBS runs in the project that it reads, so that the next one finds its cost."""
    return read["project"] if read["table"] == "raw_jobs" else None


def _land(
    warehouse: Warehouse, read: Read, connection_for: Callable[[str], "BigQueryConnection"]
) -> str | None:
    """Land one read, or record why it failed and return that."""
    table = read["table"]
    what = f"{read['origin']} of {read['project']} in {read['location']}"
    details = {
        "project_id": read["project"],
        "location": read["location"],
        "read_from": _naive(read["read_from"]),
        "read_to": _naive(read["read_to"]),
    }
    try:
        with console.status(f"Reading {what}"):
            rows = connection_for(read["project"]).query_in(
                billed_project(read), read["location"], read["select"](read)
            )
    except Failure as failure:
        cause = failure.message.removeprefix("could not query BigQuery: ")
        with warehouse.load(read["origin"]) as load:
            load.describe(table, **details, error=cause)
        return cause
    with warehouse.load(read["origin"]) as load:
        count = load.append_arrow(table, rows)
        if table == "raw_jobs":
            details["resume_from"] = load.least(table, "creation_time", "state != 'DONE'")
        load.describe(table, **details)
    note(f"Read {count:,} rows of {what}, which now reaches back to {_earliest(read):%Y-%m-%d}.")
    return None


def _earliest(read: Read) -> datetime:
    moment: datetime = min(read["read_from"], read["known_from"] or read["read_from"])
    return moment


def _naive(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)
