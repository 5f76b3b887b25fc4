"""`doctor`: try each thing that the ledger needs, and say how to fix what is missing."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Literal

import pyarrow as pa
from rich.console import Console
from rich.text import Text

from runner.errors import Failure
from runner.ledger import Ledger
from runner.live_macros import live_macros
from runner.output import print_rows
from runner.sources.bigquery_views import billed_project, connections
from runner.warehouses.base import Warehouse

_STYLES = {"ok": "green", "note": "yellow", "failed": "bold red"}


@dataclass(frozen=True)
class Check:
    """A `note` is a gap in something optional."""

    status: Literal["ok", "note", "failed"]
    check: str
    detail: str = ""
    fix: str = ""


def examine(ledger: Ledger, output_format: str) -> None:
    checks = list(_checks(ledger))
    if output_format == "table":
        _print(checks)
    else:
        print_rows(pa.Table.from_pylist([asdict(check) for check in checks]), output_format)
    if failed := sum(check.status == "failed" for check in checks):
        raise Failure(f"{failed} of {len(checks)} checks failed")


def _checks(ledger: Ledger) -> Iterator[Check]:
    yield Check("ok", "settings", ", ".join(ledger.settings.given()) or "all defaults")
    name = f"warehouse {ledger.target.output.get('type')}, dataset {ledger.dataset}"
    with ExitStack() as stack:
        warehouse = None
        try:
            warehouse = stack.enter_context(ledger.reading())
            yield Check("ok", name)
            yield from _ledger_checks(warehouse)
        except Failure as failure:
            is_new = ledger.target.is_new_file
            yield _failed("note" if is_new else "failed", name, failure)
            if not is_new:
                return
        yield from _view_checks(ledger, warehouse)
    yield from _dataform_checks(ledger)


def _ledger_checks(warehouse: Warehouse) -> Iterator[Check]:
    if warehouse.home_scope() and warehouse.exists(warehouse.raw_schema, "settings"):
        settings = warehouse.stored("settings")
        try:
            warehouse.query(f"insert into {settings} select * from {settings} where false")
            yield Check("ok", "writing to the ledger")
        except Failure as failure:
            fix = "grant roles/bigquery.dataEditor on the ledger's datasets"
            yield Check("failed", "writing to the ledger", _cause(failure), fix)
    if not warehouse.exists(warehouse.dataset, "ledger_coverage"):
        yield Check("note", "gold tables", "not built yet", "run `bq-ledger build`")
        return
    [found] = warehouse.rows(
        "select max(case when is_read then billing_date end) as last_day,"
        " count(case when not is_read then 1 end) as days_not_read,"
        " coalesce(sum(unattributed_usd) / nullif(sum(cost_usd), 0), 0) as unattributed"
        f" from {warehouse.gold('coverage')}"
    )
    if not found["last_day"]:
        yield Check("note", "gold tables", "no jobs yet", "run `bq-ledger ingest`, then `build`")
        return
    yield Check("ok", "gold tables", f"read up to {found['last_day']}")
    if days := found["days_not_read"]:
        fix = "see `bq-ledger show coverage --where is_read=false`"
        yield Check("note", "coverage", f"{days:,} days of a project were not read", fix)
    if (share := found["unattributed"]) > 0.1:
        fix = "add rules under `teams`; `bq-ledger show daily_cost --where team=unattributed` helps"
        yield Check("note", "teams", f"{share:.0%} of the cost has no team", fix)


def _view_checks(ledger: Ledger, warehouse: Warehouse | None) -> Iterator[Check]:
    """Each live source's own query, over one second, so that its columns are tried too."""
    macros = live_macros(ledger.settings, warehouse)
    sources = [*macros.live_sources(True), *macros.live_sources(False)]
    if home := macros.home_scope():
        log = {"scopes": [home], "is_asked_for": False, "loss": "the on-run-end log of jobs"}
        sources.append(macros.jobs_source("JOBS_BY_USER") | log)
    with connections(ledger) as connection_for:
        for source in sources:
            for scope in source["scopes"]:
                read = macros.plan_read(source, scope, {})
                read["periods"] = [(read["read_to"] - timedelta(seconds=1), read["read_to"])]
                name = f"{read['origin']} of {read['project']} in {read['location']}"
                try:
                    connection_for(read["project"]).query_in(
                        billed_project(read),
                        read["location"],
                        f"select * from ({read['select'](read)}) limit 1",
                    )
                except Failure as failure:
                    yield Check(
                        "failed" if read["is_asked_for"] else "note",
                        name,
                        f"without it the ledger lacks {read['loss']}. {_cause(failure)}",
                        f"it needs {read['grant']}",
                    )
                else:
                    is_home = home and home["location"] == read["location"]
                    yield Check("ok", name, f"read by `{'build' if is_home else 'ingest'}`")


def _dataform_checks(ledger: Ledger) -> Iterator[Check]:
    for repository in ledger.settings.dataform:
        from runner.sources.dataform.api import connect

        try:
            with connect(ledger) as api:
                next(api.invocations(repository), None)
            yield Check("ok", repository, "read by `ingest`")
        except Failure as failure:
            yield _failed("failed", repository, failure)


def _cause(failure: Failure) -> str:
    return failure.message.partition("\nFix: ")[0]


def _failed(status: Literal["note", "failed"], name: str, failure: Failure) -> Check:
    return Check(status, name, _cause(failure), failure.message.partition("\nFix: ")[2])


def _print(checks: list[Check]) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for check in checks:
        line = Text.assemble((f"{check.status:<8}", _STYLES[check.status]), (check.check, "bold"))
        console.print(line + (f": {check.detail}" if check.detail else ""))
        if check.fix:
            console.print(Text(f"{'':8}Fix: {check.fix}"))
