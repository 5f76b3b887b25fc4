"""Parse masked query samples in bulk.

sqlglot takes about a millisecond for a short query. Generated SQL (dbt's tests, a dashboard's
charts) repeats a few forms under many names, so each form is parsed once with its names numbered.
"""

import multiprocessing
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress

from sqlglot.dialects.bigquery import BigQuery

from runner.catalog.column_use import TableUse, table_uses
from runner.catalog.syntax import NotUnderstood

Uses = dict[str, TableUse] | None

# Less than this is parsed sooner than other processes start.
POOL_FROM_CHARACTERS = 400_000
MAX_PROCESSES = 8

_LITERAL_LIST = re.compile(r"(?i)(\bin\s*\(\s*\?)(?:\s*,\s*\?)+")
_NAME = re.compile(r"\b([A-Za-z_]\w*+)(?!\()")
_NUMBERED = re.compile(r"\bn\d+\b")
# The second list is words that sqlglot knows by their text and not as tokens.
_KEYWORDS = {word.lower() for key in BigQuery.Tokenizer.KEYWORDS for word in key.split()} | {
    *("matched", "source", "target", "zone", "nulls", "last", "ignore", "respect", "value"),
    *("preceding", "following", "unbounded", "current", "system", "safe", "ml", "ai", "data"),
    *("options", "materialized", "aggregate", "extend", "_session", "information_schema"),
}


def parse_samples(samples: Iterable[str]) -> list[Uses]:
    """The tables and columns that each sample uses, or None where it cannot be parsed."""
    texts = [_LITERAL_LIST.sub(r"\1", sample) for sample in samples]
    forms: dict[str, str] = {}
    numbered = []
    for form, names in map(_form, texts):
        numbered.append((forms.setdefault(form, form), names))
    by_form = _parse_each(list(forms))
    # Numbering may have taken a keyword for a name.
    retried = [
        text for text, (form, _) in zip(texts, numbered, strict=True) if by_form[form] is None
    ]
    by_text = _parse_each(list(dict.fromkeys(retried)))
    return [
        by_text[text] if (uses := by_form[form]) is None else _named(uses, names)
        for text, (form, names) in zip(texts, numbered, strict=True)
    ]


def parse_sample(sample: str) -> Uses:
    try:
        # sqlglot takes a string wherever GoogleSQL takes a literal of any kind.
        return table_uses(sample.replace("?", " '0'"))
    except NotUnderstood:
        return None


def _form(text: str) -> tuple[str, list[str]]:
    """The text with `n0`, `n1` and so on for its names, and those names."""
    pieces = _NAME.split(text)
    words = pieces[1::2]
    names = [word for word in dict.fromkeys(words) if word.lower() not in _KEYWORDS]
    # Aliases ignore case and table names do not, so one number cannot stand for both spellings.
    if len(set(map(str.lower, names))) < len(names):
        return text, []
    numbers = {name: f"n{number}" for number, name in enumerate(names)}
    pieces[1::2] = map(numbers.get, words, words)
    return "".join(pieces), names


def _named(uses: Mapping[str, TableUse], names: Sequence[str]) -> Uses:
    by_number = {f"n{number}": name for number, name in enumerate(names)}

    def restored(text: str) -> str:
        return by_number.get(text) or _NUMBERED.sub(lambda n: by_number.get(n[0], n[0]), text)

    return {
        restored(table): TableUse(
            {restored(column).lower() for column in use.columns},
            {restored(column).lower() for column in use.possible_columns},
            use.selects_all,
        )
        for table, use in uses.items()
    }


def _parse_each(texts: Sequence[str]) -> dict[str, Uses]:
    processes = min(os.cpu_count() or 1, MAX_PROCESSES)
    if processes > 1 and sum(map(len, texts)) >= POOL_FROM_CHARACTERS:
        # A fork would copy the locks of dbt's threads.
        context = multiprocessing.get_context("spawn")
        with suppress(BrokenExecutor, OSError), ProcessPoolExecutor(processes, context) as pool:
            return dict(zip(texts, pool.map(parse_sample, texts, chunksize=50), strict=True))
    return {text: parse_sample(text) for text in texts}
