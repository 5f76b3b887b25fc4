"""Every kind of exported table. A new kind is one module and one line here."""

from functools import lru_cache

from runner.sources.jobs import JOBS
from runner.sources.rest_jobs import REST_JOBS
from runner.sources.tabular.kind import Kind

KINDS = [
    JOBS,
    REST_JOBS,
]


@lru_cache(maxsize=256)
def kind_of(columns: tuple[str, ...]) -> Kind | None:
    """The kind that fits best: one that lacks nothing, then the one that reads the most."""
    return min(
        (kind for kind in KINDS if kind.identifies(columns)),
        key=lambda kind: (bool(kind.missing(columns)), -len(kind.fields_in(columns))),
        default=None,
    )
