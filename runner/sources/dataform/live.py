"""Land invocations from the Dataform API."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

from runner.console import note
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.sources.dataform.api import Api, ApiFailure, Missing, Outage, OverQuota, connect
from runner.sources.dataform.landed import Landed
from runner.sources.dataform.names import INVOCATION, REPOSITORY, bare_id, repository_of
from runner.sources.dataform.rows import (
    Actions,
    Batch,
    Graph,
    Message,
    compilation_name,
    from_micros,
    micros,
    read_actions,
    read_graph,
)
from runner.warehouses.base import Warehouse

WORKERS = 16
# On BigQuery each load spends one of a table's 1,500 load jobs a day.
BATCH_ROWS = 100_000
# How far before its first invocation an ingest looks for what is already landed.
LOOK_BACK = timedelta(days=31)

Fetch = tuple[Message, Future[Actions | None], Future[Graph | None] | None]


def ingest_dataform(ledger: Ledger, warehouse: Warehouse, names: Sequence[str]) -> None:
    """Land what is new of each repository or invocation. One that fails stops no other."""
    for name in names:
        if not (REPOSITORY.fullmatch(name) or INVOCATION.fullmatch(name)):
            raise BadInput(
                f"{name}: expected projects/P/locations/L/repositories/R, "
                "with or without /workflowInvocations/ID"
            )
    if not names:
        return
    failures: list[ApiFailure] = []
    with connect(ledger) as api:
        for name in dict.fromkeys(names):
            invocations: list[Message] = []
            try:
                # What came before a page failed stays in the list.
                invocations.extend(_invocations(api, name))
            except ApiFailure as failure:
                failures.append(failure)
                if not invocations:
                    continue
            try:
                land_invocations(api, warehouse, repository_of(name), invocations)
            except ApiFailure as failure:
                failures.append(failure)
    if failures:
        raise Failure("\n".join(failure.message for failure in failures))


def _invocations(api: Api, name: str) -> Iterator[Message]:
    if INVOCATION.fullmatch(name):
        yield api.call("get_workflow_invocation", name=name)
    else:
        # The list has no order by time and no documented filter, so all of it is read.
        yield from api.invocations(name)


def land_invocations(
    api: Api, warehouse: Warehouse, repository: str, invocations: Sequence[Message]
) -> None:
    """Land those that the ledger lacks or holds unfinished. What was read lands despite a fault."""
    by_id = {bare_id(each.name): each for each in sorted(invocations, key=_start)}
    landed = Landed(warehouse, repository, first_day(invocations) - LOOK_BACK)
    wanted = [each for run_id, each in by_id.items() if run_id not in landed.complete_runs]
    ingest = _Ingest(api, warehouse, repository, landed)
    ingest.run(wanted)
    warehouse.flush()
    note(
        f"{repository}: landed {ingest.run_count:,} invocations with {ingest.action_count:,} "
        f"actions; {len(by_id) - len(wanted):,} were already complete"
    )
    if ingest.failures:
        left = len(wanted) - ingest.run_count
        raise ApiFailure(
            f"{ingest.failures[0].message}\nInvocations left for the next ingest: {left:,}."
        )


def _start(invocation: Message) -> int:
    return micros(invocation.invocation_timing.start_time) or 0


def first_day(invocations: Sequence[Message]) -> date:
    first = min(filter(None, map(_start, invocations)), default=None)
    return (from_micros(first) if first else datetime.now(UTC)).date()


class _Ingest:
    def __init__(self, api: Api, warehouse: Warehouse, repository: str, landed: Landed) -> None:
        self.run_count = self.action_count = 0
        self.failures: list[ApiFailure] = []
        self._api = api
        self._warehouse = warehouse
        self._repository = repository
        self._landed = landed
        self._batch = Batch()
        self._graphs: dict[str, Future[Graph | None]] = {}

    def run(self, invocations: Sequence[Message]) -> None:
        pool = ThreadPoolExecutor(WORKERS)
        outages_in_a_row = 0
        try:
            for fetch in self._fetch_ahead(pool, invocations):
                try:
                    self._add(*fetch)
                    outages_in_a_row = 0
                except ApiFailure as failure:
                    self.failures.append(failure)
                    outages_in_a_row += isinstance(failure, Outage | OverQuota)
                # One bad invocation must not block the rest, but each outage costs minutes.
                if outages_in_a_row == WORKERS:
                    break
                if self._batch.size >= BATCH_ROWS:
                    self._flush()
                    note(f"{self._repository}: {self.run_count:,} of {len(invocations):,}")
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        self._flush()

    def _fetch_ahead(
        self, pool: ThreadPoolExecutor, invocations: Sequence[Message]
    ) -> Iterator[Fetch]:
        """In order, and only so far ahead, which bounds memory."""
        ahead: deque[Fetch] = deque()
        for invocation in invocations:
            compilation_id = bare_id(name := compilation_name(invocation))
            known = compilation_id in self._landed.compilations or compilation_id in self._graphs
            if name and not known:
                self._graphs[compilation_id] = pool.submit(self._read_graph, name)
            actions = pool.submit(self._read_actions, invocation.name)
            ahead.append((invocation, actions, self._graphs.get(compilation_id)))
            if len(ahead) > 2 * WORKERS:
                yield ahead.popleft()
        yield from ahead

    def _read_actions(self, name: str) -> Actions | None:
        try:
            return read_actions(self._api.actions(name))
        except Missing:
            return None

    def _read_graph(self, name: str) -> Graph | None:
        try:
            result = self._api.call("get_compilation_result", name=name)
            return read_graph(result, self._api.compiled_actions(name))
        except Missing:
            return None

    def _add(
        self,
        invocation: Message,
        fetched_actions: Future[Actions | None],
        fetched_graph: Future[Graph | None] | None,
    ) -> None:
        actions = fetched_actions.result()
        graph = fetched_graph.result() if fetched_graph else None
        compilation_id = bare_id(compilation_name(invocation))
        if graph and self._graphs.pop(compilation_id, None):
            self._landed.compilations[compilation_id] = graph.compilation
            if self._landed.note_graph(graph):
                self._batch.add_graph(self._repository, graph)
        compilation = self._landed.compilations.get(compilation_id)
        run = self._batch.add_run(self._repository, invocation, actions, compilation)
        if actions and not compilation:
            self._batch.add_tables(run, self._landed.note_tables(actions.tables.items()))

    def _flush(self) -> None:
        batch, self._batch = self._batch, Batch()
        if batch.runs:
            with self._warehouse.load(self._repository) as load:
                batch.land(load)
            self.run_count += len(batch.runs)
            self.action_count += sum(run["action_count"] or 0 for run in batch.runs)
