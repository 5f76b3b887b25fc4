"""`check contracts`: would this revision break a recent consumer?"""

import gc
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from runner.checks.artifacts import read_graph
from runner.checks.changes import Change, find_changes
from runner.checks.impact import Consumer, Impact
from runner.checks.markdown import code, table
from runner.checks.production import COST_DAYS, Production
from runner.checks.revision import Revision
from runner.console import counted, note, warn
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.output import print_rows

DEFAULT_DAYS = 35
_TEXTS = "verdict table_name column_name change detail consumer account team use"
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in _TEXTS.split()),
        ("read_count", pa.int64()),
        ("last_read_time", pa.timestamp("us")),
    ]
)
_ON_SCREEN = ["verdict", "table_name", "detail", "consumer", "team", "use", "last_read_time"]


@dataclass(frozen=True)
class Judged:
    change: Change
    table_name: str
    consumers: Sequence[Consumer]
    verdict: str


def check_contracts(
    ledger: Ledger,
    old: Path,
    new: Path,
    days: int | None,
    accepted: Collection[str],
    output_format: str,
) -> None:
    kept_days = ledger.settings.consumer_days
    if days and days > kept_days:
        raise BadInput(f"--days is more than the {kept_days} that `consumer_days` keeps")
    revision = _read_revision(old, new)
    production = Production(ledger, revision, days or min(DEFAULT_DAYS, kept_days))
    changes = find_changes(revision, production.columns_of)
    impact = Impact(revision, production, changes)
    judged = [_judge(change, impact, production, accepted) for change in changes]
    judged.sort(key=lambda each: each.verdict != "blocks")

    summary = _summary(judged, production)
    cautions = list(_cautions(judged, revision, production))
    if output_format == "markdown":
        print(_markdown(judged, summary, cautions, _costs(revision, production, changes)))
    elif judged or output_format != "table":
        rows = pa.Table.from_pylist([row for each in judged for row in _rows(each)], _SCHEMA)
        print_rows(rows.select(_ON_SCREEN) if output_format == "table" else rows, output_format)
    for caution in cautions:
        warn(caution)
    if any(each.verdict == "blocks" for each in judged):
        raise Failure(summary)
    note(summary)


def _read_revision(old: Path, new: Path) -> Revision:
    # A manifest is a million objects with no cycles, and searching it for some doubles the time.
    gc.disable()
    try:
        return Revision(read_graph(old), read_graph(new))
    finally:
        gc.enable()


def _judge(
    change: Change, impact: Impact, production: Production, accepted: Collection[str]
) -> Judged:
    name = production.names_of(change.node_id)[0]
    consumers = impact.consumers(change)
    names = [f".{name}", f".{name}.{change.column}"]
    if not consumers and production.has_recent_jobs:
        verdict = "unread"
    elif any(each.lower().endswith(f".{given.lower()}") for each in names for given in accepted):
        verdict = "accepted"
    else:
        verdict = "blocks"
    return Judged(change, name, consumers, verdict)


def _summary(judged: Sequence[Judged], production: Production) -> str:
    period = f"the last {counted(production.days, 'day')}"
    blocking = [each for each in judged if each.verdict == "blocks"]
    unknown = len({each.table_name for each in judged if each.change.kind == "unknown"})
    doubt = f" The columns of {counted(unknown, 'table')} cannot be known." if unknown else ""
    if blocking and not production.has_recent_jobs:
        return (
            f"The ledger holds no job of {period}, so the consumers of "
            f"{counted(len(blocking), 'change')} cannot be known. Ingest and build it."
        )
    if blocking:
        consumers = {consumer.name for each in blocking for consumer in each.consumers}
        return (
            f"{counted(len(blocking), 'change')} can break "
            f"{counted(len(consumers), 'consumer')} seen in {period}.{doubt}"
        )
    if any(each.verdict == "accepted" for each in judged):
        return f"Every change with a consumer in {period} is accepted.{doubt}"
    if judged:
        return f"{counted(len(judged), 'change')} with no consumer in {period}.{doubt}"
    return "No table or column is dropped or renamed, and no known type changes."


def _cautions(
    judged: Sequence[Judged], revision: Revision, production: Production
) -> Iterator[str]:
    unread = (each for each in judged if not each.consumers)
    if unseen := {each.table_name for each in unread if not production.knows(each.change.node_id)}:
        names = ", ".join(map(code, sorted(unseen)[:5]))
        yield f"The ledger has never seen {names}: is OLD production's artifact?"
    if revision.has_other_defaults:
        yield "NEW has another default project or dataset, so it is taken for a preview of OLD."


def _rows(judged: Judged) -> list[dict[str, object]]:
    shared: dict[str, object] = {
        "verdict": judged.verdict,
        "table_name": judged.table_name,
        "column_name": judged.change.column,
        "change": judged.change.kind,
        "detail": judged.change.detail,
    }
    return [shared | vars(each) | {"consumer": each.name} for each in judged.consumers] or [shared]


def _costs(
    revision: Revision, production: Production, changes: Sequence[Change]
) -> list[tuple[str, float | None]]:
    nodes = revision.old | revision.new
    changed = revision.edited | (revision.old.keys() - revision.new.keys())
    costs = [
        (node_id, production.costs.get(node_id))
        for node_id in changed | {change.node_id for change in changes}
        if nodes[node_id].kind not in ("source", "test")
    ]
    return sorted(costs, key=lambda pair: (-(pair[1] or 0), pair[0]))


def _markdown(
    judged: Sequence[Judged],
    summary: str,
    cautions: Sequence[str],
    costs: Sequence[tuple[str, float | None]],
) -> str:
    is_blocked = any(each.verdict == "blocks" for each in judged)
    parts = [f"### Contracts: {'failed' if is_blocked else 'passed'}", summary]
    rows = [
        [each.verdict, code(each.table_name), code(each.change.detail), *cells]
        for each in judged
        for cells in list(map(_consumer_cells, each.consumers)) or [[""] * 4]
    ]
    if rows:
        header = ["Verdict", "Table", "Change", "Consumer", "Team", "Use", "Last read"]
        parts.append(table(header, rows))
    parts += cautions
    if costs:
        total = sum(cost or 0 for _, cost in costs)
        parts.append(f"The changed nodes cost ${total:,.2f} a month (the last {COST_DAYS} days).")
        cells = [[code(node), "no jobs" if usd is None else f"{usd:,.2f}"] for node, usd in costs]
        parts.append(table(["Node", "USD a month"], cells))
    return "\n\n".join(parts)


def _consumer_cells(consumer: Consumer) -> list[str]:
    who = " as ".join(map(code, dict.fromkeys(filter(None, [consumer.name, consumer.account]))))
    return [who, code(consumer.team), code(consumer.use), f"{consumer.last_read_time:%Y-%m-%d}"]
