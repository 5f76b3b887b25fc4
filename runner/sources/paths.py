"""Land files: many small ones share a load, and one that is refused is left out of it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import duckdb

from runner.console import note, warn
from runner.errors import BadInput
from runner.sources.content import MB, read_document
from runner.sources.dbt.artifacts import Artifacts
from runner.sources.recognise import Document, PassedOver, recognise
from runner.sources.tabular.files import Scan, TableFile, explain, rows_of
from runner.sources.tabular.kind import Caveat
from runner.sources.tabular.select import OPTION_FOR, Layout, typed_select
from runner.warehouses.base import Warehouse
from runner.warehouses.load import Load

BATCH_FILES = 2000
BATCH_BYTES = 128 * MB
NOT_AN_INPUT = (
    "is not an input. Expected a UTF-8 or Parquet export (jobs need job_id, creation_time and "
    "total_bytes_billed), REST jobs, dbt's run_results.json or manifest.json, or a Dataform reply"
)


@dataclass(frozen=True)
class Defaults:
    """What the command's options say, for files that do not."""

    project: str | None = None
    location: str | None = None
    environment: str | None = None
    now: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass
class Outcome:
    files: int = 0
    rows: Counter[str] = field(default_factory=Counter)
    refusals: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Input:
    name: Path
    content: TableFile | Document
    size: int


def land_paths(
    warehouse: Warehouse,
    paths: Sequence[Path],
    defaults: Defaults,
    progress: Callable[[str, float], None],
) -> Outcome:
    """A file that is refused lands nothing, and does not stop the others."""
    landing = _Landing(warehouse, defaults)
    with TemporaryDirectory(prefix="bq-ledger-") as scratch:
        inputs = list(landing.recognise_all(paths, Path(scratch)))
        total, done = sum(found.size for found in inputs), 0
        for batch in _batches(inputs):
            progress(_some([found.name for found in batch]), done / total)
            landing.land(batch)
            done += sum(found.size for found in batch)
    landing.report()
    return landing.outcome


def _some(names: Sequence[Path]) -> str:
    shown = ", ".join(map(str, names[:2]))
    return f"{shown} and {len(names) - 2:,} more" if names[2:] else shown


def _batches(inputs: Sequence[_Input]) -> Iterator[list[_Input]]:
    batch: list[_Input] = []
    size = 0
    for found in inputs:
        if batch and (len(batch) == BATCH_FILES or size + found.size > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(found)
        size += found.size
    if batch:
        yield batch


class _Landing:
    def __init__(self, warehouse: Warehouse, defaults: Defaults) -> None:
        self.outcome = Outcome()
        self._warehouse = warehouse
        self._defaults = defaults
        self._passed_over: dict[str | None, list[Path]] = defaultdict(list)
        self._options_wanted: dict[str, str] = {}
        self._caveats: dict[str, list[Path]] = defaultdict(list)

    def recognise_all(self, paths: Sequence[Path], scratch: Path) -> Iterator[_Input]:
        artifacts = Artifacts(self._defaults.environment)
        for given in paths:
            in_folder = given.is_dir()
            for path in self._files_under(given) if in_folder else [given]:
                try:
                    if path.exists() and not path.is_file():
                        raise BadInput("is a pipe or device: save its content to a file first")
                    found = recognise(path, artifacts, scratch)
                    if not isinstance(found, PassedOver):
                        yield _Input(path, found, path.stat().st_size)
                    elif in_folder or found.reason:
                        self._passed_over[found.reason].append(path)
                    else:
                        raise BadInput(NOT_AN_INPUT if path.stat().st_size else "is empty")
                except BadInput as error:
                    self._refuse(path, error.message)

    def _files_under(self, folder: Path) -> list[Path]:
        def unreadable(error: OSError) -> None:
            self._refuse(Path(error.filename), f"cannot be read: {error.strerror}")

        found: list[Path] = []
        for parent, folders, names in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            found += (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        return [path for path in found if path.is_file()]

    def _refuse(self, path: Path, cause: str) -> None:
        self.outcome.refusals.append(f"{path}: {cause.removeprefix(f'{path}: ')}")

    def _lacks_an_option(self, found: _Input) -> bool:
        """Refuse at once a file that lacks what an earlier one was refused for lacking.

        Otherwise a forgotten option would cost a failed load for each of thousands of files.
        """
        for column, cause in self._options_wanted.items():
            if isinstance(found.content, TableFile) and column in _unseen(found.content):
                self._refuse(found.name, cause)
                return True
        return False

    def land(self, batch: Sequence[_Input]) -> None:
        if not (batch := [found for found in batch if not self._lacks_an_option(found)]):
            return
        try:
            with self._warehouse.load(_some([found.name for found in batch])) as load:
                caveats = self._append(load, batch)
        except BadInput as error:
            if len(batch) == 1:
                self._refuse(batch[0].name, error.message)
                for column, option in OPTION_FOR.items():
                    if error.message.endswith(option):
                        self._options_wanted[column] = error.message
            else:
                self.land(batch[: len(batch) // 2])
                self.land(batch[len(batch) // 2 :])
            return
        self.outcome.files += len(batch)
        self.outcome.rows += load.row_counts
        for message, path in caveats:
            self._caveats[message].append(path)

    def _append(self, load: Load, batch: Sequence[_Input]) -> list[tuple[str, Path]]:
        alike: dict[tuple[Scan, Layout, date | None], dict[int, TableFile]] = defaultdict(dict)
        for number, found in enumerate(batch):
            if isinstance(found.content, TableFile):
                table = found.content
                is_undated = "snapshot_date" in table.layout.absent
                day = self._saved_on(found.name) if is_undated else None
                alike[table.scan, table.layout, day][number] = table
            else:
                load.begin_file(number)
                found.content.land(load, read_document(found.name), found.name)
        caveats = []
        for (_, layout, day), files in alike.items():
            select = typed_select(layout, self._defaults.project, self._defaults.location, day)
            rows = rows_of(list(files.values()), list(files))
            try:
                load.append_select(
                    layout.kind.table,
                    f"with file_rows as ({rows}) select * from ({select})",
                    numbered=True,
                )
            except duckdb.Error as error:
                if _is_about_the_ledger(error):
                    raise
                raise BadInput(explain(error)) from error
            caveats += [(message, batch[n].name) for n, message in _caveats(load, layout, files)]
        return caveats

    def _saved_on(self, path: Path) -> date:
        """A snapshot with no date is of the day of its file, so landing it again adds no day."""
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return min(saved, self._defaults.now).astimezone(ZoneInfo("America/Los_Angeles")).date()

    def report(self) -> None:
        for reason, paths in self._passed_over.items():
            note(f"Passed over {_some(paths)}: {reason or 'not an input'}.")
        for message, paths in self._caveats.items():
            warn(f"{_some(paths)}: {message}, unless another load fills the gap.")


def _unseen(file: TableFile) -> set[str]:
    return file.layout.kind.fields.keys() - file.seen


def _is_about_the_ledger(error: duckdb.Error) -> bool:
    """A full disk or a lack of memory is no fault of the file."""
    ours = (duckdb.FatalException, duckdb.TransactionException, duckdb.OutOfMemoryException)
    return isinstance(error, ours) or "Could not write" in str(error)


def _caveats(load: Load, layout: Layout, files: dict[int, TableFile]) -> Iterator[tuple[int, str]]:
    """What absent columns cost. One that some row fills is not absent, wherever that row is."""
    kind = layout.kind
    unseen = {c for caveat in kind.caveats for c in caveat.columns}
    unseen -= frozenset.intersection(*(file.seen for file in files.values()))
    filled = load.filled_columns(kind.table, sorted(unseen)) if unseen else {}
    for number, file in files.items():
        told: list[Caveat] = []
        for caveat in kind.caveats if number in filled else ():
            if (file.seen | filled[number]).isdisjoint(caveat.columns) and not any(
                set(caveat.columns) <= set(earlier.columns) for earlier in told
            ):
                told.append(caveat)
                yield number, f"with no {' or '.join(caveat.columns)}, {caveat.cost}"
