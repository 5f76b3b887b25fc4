"""A file's bytes, gzipped or not, and the limits on them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import accumulate
from pathlib import Path
from typing import Any

from runner.errors import BadInput

MB = 2**20
MAX_ROW_BYTES = 16 * MB
MAX_DOCUMENT_BYTES = 512 * MB
TOO_WIDE = f"has a row above {MAX_ROW_BYTES // MB} MB"
TOO_DEEP = "is nested too deeply: the limit is about 1,000 levels"


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadInput(f"is a truncated or damaged gzip file: {error}") from error
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from error


def chunks(path: Path, last: int | None = None) -> Iterator[bytes]:
    """The unpacked content, piece by piece. With `last`, at least that many of its final bytes."""
    with opened(path) as file:
        if last and not isinstance(file, gzip.GzipFile):
            file.seek(max(0, path.stat().st_size - last))
        while chunk := file.read(MB):
            yield chunk


def _require_document_size(path: Path) -> None:
    """Refuse a file past the limit before any of it is kept in memory."""
    if any(size > MAX_DOCUMENT_BYTES for size in accumulate(map(len, chunks(path)))):
        raise BadInput(f"is larger than the limit of {MAX_DOCUMENT_BYTES // MB} MB for a document")


def read_document(path: Path) -> Any:
    _require_document_size(path)
    try:
        with opened(path) as file:
            return json.loads(file.read())
    except RecursionError as error:
        raise BadInput(TOO_DEEP) from error
    except ValueError as error:
        raise BadInput(f"is truncated or is not valid JSON: {error}") from error
