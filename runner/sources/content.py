"""A file's bytes, gzipped or not, and the limits on them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from runner.errors import BadInput

MB = 2**20
MAX_ROW_BYTES = 16 * MB
MAX_DOCUMENT_BYTES = 512 * MB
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


def size_within(path: Path, limit: int) -> int:
    """The size once unpacked. A file past the limit is refused before any of it is kept."""
    with opened(path) as file:
        size = file.seek(limit + 1) if isinstance(file, gzip.GzipFile) else path.stat().st_size
    if size > limit:
        raise BadInput(f"is larger than the limit of {limit // MB} MB for one JSON document")
    return size


def read_document(path: Path) -> Any:
    size_within(path, MAX_DOCUMENT_BYTES)
    try:
        with opened(path) as file:
            return json.loads(file.read())
    except RecursionError as error:
        raise BadInput(TOO_DEEP) from error
    except ValueError as error:
        raise BadInput(f"is truncated or is not valid JSON: {error}") from error
