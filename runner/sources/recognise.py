"""Tell what a file is from its content. Its name plays no part."""

import codecs
import gzip
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from runner.errors import BadInput
from runner.sources.content import MAX_ROW_BYTES, MB, TOO_DEEP, chunks, opened, read_document
from runner.sources.dataform import compiled, saved
from runner.sources.dbt.artifacts import Artifacts
from runner.sources.tabular.files import TableFile, csv_table, json_table, parquet_table
from runner.sources.tabular.registry import kind_of
from runner.warehouses.load import Load

HEAD_BYTES = 2**16
MAX_COPY_BYTES = 16 * 1024 * MB
SAMPLED_ROWS = 50
IN_UTF_16 = (
    "is UTF-16, as PowerShell's `>` and Excel's Unicode Text write it: "
    "save it as UTF-8, as with `| Out-File -Encoding utf8`"
)

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_SIGNS_OF_A_DOCUMENT = re.compile(
    r'schemas\.getdbt\.com/dbt/(manifest|run-results)/|"(jobReference|bigquery#job(List)?)"'
    r"|/workflowInvocations/|/compilationResults/|(?i:(workflow_?invocation|result)_?actions)"
    r'|"(canonicalTarget|projectConfig)"'
)


@dataclass(frozen=True)
class Document:
    """A JSON document that Python lands. It is read again then, so that few are held at once."""

    path: Path
    land: Callable[[Load, Any, Path], None]


@dataclass(frozen=True)
class PassedOver:
    """A file with nothing to land. `reason` is None when it is no input at all."""

    reason: str | None = None


Recognised = TableFile | Document | PassedOver


def recognise(path: Path, artifacts: Artifacts, scratch: Path) -> Recognised:
    """Raises BadInput for a file that is plainly meant as an input and cannot be one."""
    with opened(path) as file:
        gzipped = isinstance(file, gzip.GzipFile)
        head = file.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        # Parquet is read from its end, which a gzip stream cannot offer.
        return parquet_table(_copy(chunks(path), scratch) if gzipped else path) or PassedOver()
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = head.decode("utf-16", "replace")
        names = tuple(re.split(r'[",;|\t\r\n]+', text[:4096]))
        if _looks_like_an_input(text) or kind_of(names):
            raise BadInput(IN_UTF_16)
    text = head.decode("utf-8-sig", "replace")
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]]|[\[{]\s*$)', text):
        return _json(path, text, len(head) < HEAD_BYTES, gzipped, artifacts)
    return csv_table(path, text, gzipped) or PassedOver()


def _copy(pieces: Iterable[bytes], scratch: Path) -> Path:
    copy = scratch / uuid4().hex
    with copy.open("wb") as target:
        for piece in pieces:
            if target.tell() > MAX_COPY_BYTES:
                raise BadInput("is above the limit of 16 GB for a file that must be rewritten")
            target.write(piece)
    return copy


def with_even_lines(path: Path, artifacts: Artifacts, scratch: Path) -> Recognised:
    """A copy of a CSV file as DuckDB needs it: one kind of line end, and no lines of spaces."""
    return recognise(_copy(_even_lines(path), scratch), artifacts, scratch)


def _even_lines(path: Path) -> Iterator[bytes]:
    in_quotes = False
    # Latin-1 hands every byte through unchanged.
    with opened(path) as file, io.TextIOWrapper(file, "latin-1", newline="") as text:  # type: ignore[type-var]
        for line in text:
            in_quotes ^= line.count('"') % 2 == 1
            if in_quotes:
                yield line.encode("latin-1")
            elif line.strip(" \t\r\n"):
                yield line.rstrip("\r\n").encode("latin-1") + b"\n"


def _json(path: Path, text: str, whole: bool, gzipped: bool, artifacts: Artifacts) -> Recognised:
    in_array = text.lstrip().startswith("[")
    try:
        records, ended = _first_values(text, in_array)
        if not records and not whole:
            with opened(path) as file:
                longer = file.read(MAX_ROW_BYTES).decode("utf-8-sig", "replace")
            records, ended = _first_values(longer, in_array, most=1)
        if ended and whole and all(map(_is_empty_page, records)) and (in_array or records):
            return PassedOver("holds no rows")
        form = "array" if in_array else "unstructured"
        if not in_array and re.match(r"\s*\{.*\}[ \t\r]*\n\s*\{", text) and _one_a_line(text):
            form = "newline_delimited"
        if table := json_table(path, records, form, gzipped, whole and ended):
            return table
        if records and not _SIGNS_OF_A_DOCUMENT.search(text) and (in_array or records[1:]):
            return PassedOver()
        document = records[0] if whole and ended and len(records) == 1 and not in_array else None
        document = document or read_document(path)
        if not records:
            pages = document if isinstance(document, list) else [document]
            if table := json_table(path, pages, form, gzipped, whole=True):
                return table
    except BadInput:
        if _looks_like_an_input(text):
            raise
        return PassedOver()
    return _document(path, document, artifacts)


def _one_a_line(text: str) -> bool:
    return not re.search(r"\}[ \t]*\n[ \t]+\S", text)


def _is_empty_page(record: Any) -> bool:
    is_page = isinstance(record, dict) and record.get("kind") == "bigquery#jobList"
    return is_page and not record.get("jobs")


def _first_values(text: str, in_array: bool, most: int = SAMPLED_ROWS) -> tuple[list[Any], bool]:
    """The complete JSON values at the start of the text, and whether nothing follows them."""
    values: list[Any] = []
    place = text.index("[") + 1 if in_array else 0
    decoder = json.JSONDecoder()
    while len(values) < most:
        gap = _BETWEEN_VALUES.match(text, place)
        try:
            value, place = decoder.raw_decode(text, gap.end() if gap else place)
        except RecursionError as error:
            raise BadInput(TOO_DEEP) from error
        except ValueError:
            break
        values.append(value)
    return values, text[place:].strip() == ("]" if in_array else "")


def _looks_like_an_input(text: str) -> bool:
    if schema := re.search(r"schemas\.getdbt\.com/dbt/([\w-]+)/", text):
        return schema[1] in ("manifest", "run-results")
    keys = tuple(sorted(set(re.findall(r'"([\w. ]{1,80})"\s*:', text))))
    return bool(_SIGNS_OF_A_DOCUMENT.search(text) or kind_of(keys))


def _document(path: Path, document: Any, artifacts: Artifacts) -> Recognised:
    if artifacts.recognises(document):
        reason = artifacts.take_note(document)
        return PassedOver(reason) if reason else Document(path, artifacts.land)
    if saved.recognises(document):
        return Document(path, saved.land)
    if compiled.recognises(document):
        return Document(path, compiled.land)
    return PassedOver()
