"""GoogleSQL as sqlglot's trees."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from sqlglot import exp
from sqlglot.dialects.bigquery import BigQuery

Path = tuple[str, ...]

UNPARSEABLE = "sqlglot cannot parse its SQL"

_DIALECT = BigQuery()
# It warns of each statement that it cannot parse, which is an ordinary outcome here.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


class NotUnderstood(Exception):
    """The SQL is beyond sqlglot, or does not say enough."""


@contextmanager
def or_not_understood() -> Iterator[None]:
    """Odd SQL makes sqlglot raise much besides its own errors, or give trees with parts missing."""
    try:
        yield
    except NotUnderstood:
        raise
    except Exception as error:
        raise NotUnderstood(UNPARSEABLE) from error


def statements(sql: str) -> list[exp.Expr]:
    with or_not_understood():
        # Some forms, such as many joins with no condition, make it backtrack without end.
        trees = _DIALECT.parse(sql, max_nodes=1000 + 2 * len(sql))
    return [tree for tree in trees if tree is not None]


def table_name(table: exp.Table) -> str:
    return ".".join(part.name for part in table.parts)


def column_path(column: exp.Column) -> Path:
    """`t.Address.city` as its steps, in lower case. A closing `*` is left off."""
    parts = (part.name for part in column.parts if not isinstance(part, exp.Star))
    return tuple(step for part in parts for step in part.lower().split("."))


def star_of(selected: exp.Expr) -> exp.Star | None:
    """The `*` of `*`, `t.*` or `(expression).*`."""
    if isinstance(selected, exp.Dot):
        selected = selected.expression
    elif isinstance(selected, exp.Column):
        selected = selected.this
    return selected if isinstance(selected, exp.Star) else None


def left_out(star: exp.Star) -> set[str]:
    return {column.name.lower() for column in star.args.get("except_") or ()}


def replacements(star: exp.Star) -> list[exp.Expr]:
    return list(star.args.get("replace") or ())
