"""The page's data as compact JSON: tables by column, and each text once. data.js unpacks it."""

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from runner.output import json_value

_DECIMALS = 4
_PROSE_COLUMNS = {"description", "error_message", "evidence", "action", "detail", "unread_sources"}
_PROSE_LENGTH = 600


def pack(facts: Mapping[str, Any], tables: Mapping[str, pa.Table]) -> str:
    texts: dict[str | None, int] = {None: 0}
    packed = {
        name: {column: _pack_column(column, table[column], texts) for column in table.column_names}
        for name, table in tables.items()
    }
    text = json.dumps(
        {"facts": facts, "texts": list(texts), "tables": packed},
        default=json_value,
        separators=(",", ":"),
        ensure_ascii=False,
    )
    # With no `<`, nothing in it can end its script element or open a comment.
    return text.replace("<", "\\u003c")


def _pack_column(
    name: str, values: pa.ChunkedArray, texts: dict[str | None, int]
) -> dict[str, Any]:
    kind = values.type
    if pa.types.is_string(kind) or pa.types.is_date(kind):
        strings = values.cast(pa.string()).to_pylist()
        if name in _PROSE_COLUMNS:
            strings = map(_clipped, strings)
        places = [texts.setdefault(text, len(texts)) for text in strings]
        # Sorted rows repeat a text or go on to the next, so the steps between places are short.
        return {"steps": [place - before for before, place in pairwise([0, *places])]}
    if pa.types.is_timestamp(kind):
        seconds = pc.divide(values.cast(pa.int64()), 1_000_000)
        first = pc.min(seconds).as_py() or 0
        return {"since": first, "values": pc.subtract(seconds, first).to_pylist()}
    numbers = pc.round(values.cast(pa.float64(), safe=False), _DECIMALS).to_pylist()
    return {"values": [int(n) if n is not None and n.is_integer() else n for n in numbers]}


def _clipped(text: str | None) -> str | None:
    return text[:_PROSE_LENGTH] + "…" if text and len(text) > _PROSE_LENGTH else text
