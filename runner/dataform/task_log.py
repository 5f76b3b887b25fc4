"""A finished run's rows of `ledger_node_runs`, and what they cost."""

from dataclasses import replace
from datetime import timedelta

import pyarrow as pa

from runner.build import build_ledger
from runner.console import note, warn
from runner.errors import Failure
from runner.ingest import ingest_live
from runner.ledger import Ledger
from runner.output import print_rows
from runner.sources.dataform.live import first_day
from runner.sources.dataform.names import bare_id
from runner.sources.dataform.rows import TOOL, Message

_BUILD = ("--select", "+ledger_node_runs", "--exclude-resource-type", "test", "--quiet")
_FOR_A_TERMINAL = (
    "task_index",
    "node_id",
    "status",
    "duration_seconds",
    "row_count",
    "cost_usd",
    "error_message",
)
# A cost is null, not 0, while the action's job is unseen, unfinished or unpriced.
_TASK_LOG = """
    with unsettled as (
        select distinct node_id as unsettled_id from {jobs}
        where billing_date >= date '{since}' and run_id = @run_id
            and pricing_model in ('unfinished', 'unknown')
    )
    select tasks.* replace (
        case when unsettled_id is null and (job_id is null or job_count > 0) then cost_usd end
        as cost_usd
    )
    from {node_runs} as tasks
    left join unsettled on node_id = unsettled_id
    where run_date >= date '{since}' and tool = '{tool}' and run_id = @run_id
    order by task_index
"""


def update_ledger(ledger: Ledger, invocation: Message) -> None:
    """Land this run, and the other live sources for the sake of its jobs."""
    settings = ledger.settings.model_copy(update={"dataform": [invocation.name]})
    try:
        ingest_live(replace(ledger, settings=settings))
    except Failure as failure:
        warn(failure.message)
    note("Building the task log")
    build_ledger(ledger, _BUILD)


def print_task_log(ledger: Ledger, invocation: Message, output_format: str) -> None:
    # run_date is a Pacific day, so it may be the one before.
    since = first_day([invocation]) - timedelta(days=1)
    with ledger.reading() as warehouse:
        tables = {name: warehouse.gold(name) for name in ("jobs", "node_runs")}
        sql = _TASK_LOG.format(**tables, since=since, tool=TOOL)
        rows = warehouse.query(sql, run_id=bare_id(invocation.name))
    if not rows:
        raise Failure("the ledger has no actions of this run")
    print_rows(rows.select(_FOR_A_TERMINAL) if output_format == "table" else rows, output_format)
    note(_cost(rows))


def _cost(rows: pa.Table) -> str:
    costs = [row["cost_usd"] for row in rows.to_pylist() if row["job_id"]]
    known = [cost for cost in costs if cost is not None]
    total = f"{sum(filter(None, rows['cost_usd'].to_pylist())):,.2f} USD"
    if len(known) == len(costs):
        return f"Cost: {total}"
    return (
        f"Cost: {f'at least {total}' if known else 'not known yet'}. The jobs of "
        f"{len(costs) - len(known):,} of {len(costs):,} actions are not visible or not priced yet: "
        "check that the `jobs` setting covers their project and location, then ingest and build."
    )
