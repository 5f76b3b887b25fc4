"""Land files: many small ones share a load, and one that is refused is left out of it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from runner.console import note, warn
from runner.errors import BadInput
from runner.periods import pacific_day
from runner.sources.content import MB, read_document
from runner.sources.dbt.artifacts import Artifacts
from runner.sources.recognise import Document, PassedOver, recognise, with_even_lines
from runner.sources.tabular.files import (
    SIGNS_OF_UNEVEN_LINES,
    Scan,
    TableFile,
    explain,
    inspect,
    rows_of,
)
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
_UNSET = "(unset)"
# What files share that one query reads: the last is the day of snapshots that have no date.
_Likeness = tuple[Scan, Layout, date | None]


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
    with TemporaryDirectory(prefix="bq-ledger-") as scratch:
        landing = _Landing(warehouse, defaults, Path(scratch))
        inputs = list(landing.recognise_all(paths))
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
    def __init__(self, warehouse: Warehouse, defaults: Defaults, scratch: Path) -> None:
        self.outcome = Outcome()
        self._warehouse = warehouse
        self._defaults = defaults
        self._scratch = scratch
        self._artifacts = Artifacts(defaults.environment)
        self._passed_over: dict[str | None, list[Path]] = defaultdict(list)
        self._caveats: dict[str, list[Path]] = defaultdict(list)

    def recognise_all(self, paths: Sequence[Path]) -> Iterator[_Input]:
        for given in paths:
            in_folder = given.is_dir()
            for path in self._files_under(given) if in_folder else [given]:
                try:
                    if path.exists() and not path.is_file():
                        raise BadInput("is a pipe or device: save its content to a file first")
                    found = recognise(path, self._artifacts, self._scratch)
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

    def land(self, batch: Sequence[_Input]) -> None:
        if not batch:
            return
        try:
            with self._warehouse.load(_some([found.name for found in batch])) as load:
                caveats = self._append(load, batch)
        except BadInput as error:
            if len(batch) == 1:
                self._retry_or_refuse(batch[0], error.message)
            elif lacking := self._lacking_an_option(batch, error.message):
                for number in sorted(lacking):
                    self._refuse(batch[number].name, error.message)
                self.land([found for number, found in enumerate(batch) if number not in lacking])
            else:
                self.land(batch[: len(batch) // 2])
                self.land(batch[len(batch) // 2 :])
            return
        self.outcome.files += len(batch)
        self.outcome.rows += load.row_counts
        for message, path in caveats:
            self._caveats[message].append(path)

    def _retry_or_refuse(self, found: _Input, cause: str) -> None:
        table = found.content
        is_original = isinstance(table, TableFile) and table.path == found.name
        if is_original and cause.startswith(SIGNS_OF_UNEVEN_LINES):
            try:
                copy = with_even_lines(found.name, self._artifacts, self._scratch)
            except BadInput as error:
                cause = error.message
            else:
                if isinstance(copy, TableFile):
                    return self.land([replace(found, content=copy)])
        return self._refuse(found.name, cause)

    def _lacking_an_option(self, batch: Sequence[_Input], cause: str) -> set[int]:
        """The files with a row that needs the option that `cause` asks for, in one pass.

        Otherwise a forgotten option would cost a failed load for each of thousands of files.
        """
        column = next((name for name, option in OPTION_FOR.items() if cause.endswith(option)), None)
        project, location = self._defaults.project or _UNSET, self._defaults.location or _UNSET
        lacking: set[int] = set()
        for (_, layout, day), files in self._alike(batch).items():
            if column in layout.kind.in_every_row:
                rows = _typed_rows(files, typed_select(layout, project, location, day))
                with suppress(BadInput):
                    query = f"select distinct file_number from ({rows}) where {column} = '{_UNSET}'"
                    lacking.update(number for (number,) in inspect(query))
        return lacking

    def _alike(self, batch: Sequence[_Input]) -> dict[_Likeness, dict[int, TableFile]]:
        alike: dict[_Likeness, dict[int, TableFile]] = defaultdict(dict)
        for number, found in enumerate(batch):
            if isinstance(table := found.content, TableFile):
                is_undated = "snapshot_date" in table.layout.absent
                day = self._saved_on(found.name) if is_undated else None
                alike[table.scan, table.layout, day][number] = table
        return alike

    def _append(self, load: Load, batch: Sequence[_Input]) -> list[tuple[str, Path]]:
        for number, found in enumerate(batch):
            if isinstance(found.content, Document):
                load.begin_file(number)
                found.content.land(load, read_document(found.name), found.name)
        caveats = []
        for (_, layout, day), files in self._alike(batch).items():
            select = typed_select(layout, self._defaults.project, self._defaults.location, day)
            try:
                load.append_select(layout.kind.table, _typed_rows(files, select), numbered=True)
            except duckdb.Error as error:
                if _is_about_the_ledger(error):
                    raise
                raise BadInput(explain(error)) from error
            caveats += [(message, batch[n].name) for n, message in _caveats(load, layout, files)]
        return caveats

    def _saved_on(self, path: Path) -> date:
        """A snapshot with no date is of the day of its file, so landing it again adds no day."""
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return pacific_day(min(saved, self._defaults.now))

    def report(self) -> None:
        for reason, paths in self._passed_over.items():
            note(f"Passed over {_some(paths)}: {reason or 'not an input'}.")
        for message, paths in self._caveats.items():
            warn(f"{_some(paths)}: {message}, unless another load fills the gap.")


def _typed_rows(files: dict[int, TableFile], select: str) -> str:
    rows = rows_of(list(files.values()), list(files))
    return f"with file_rows as ({rows}) select * from ({select})"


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
