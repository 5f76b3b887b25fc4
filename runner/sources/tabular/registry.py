"""Every kind of exported table. A new kind is one module and one line here."""

from functools import lru_cache

from runner.sources.bill.capacity import COMMITMENTS, RESERVATIONS_TIMELINE
from runner.sources.bill.export import BILLING_EXPORT
from runner.sources.bill.storage import BILLING_MODELS, STORAGE_USAGE, TABLE_SIZES
from runner.sources.catalog import CATALOG_KINDS
from runner.sources.jobs import JOBS
from runner.sources.rest_jobs import REST_JOBS
from runner.sources.tabular.kind import Kind
from runner.sources.task_log import TASK_LOG

KINDS = [
    JOBS,
    RESERVATIONS_TIMELINE,
    COMMITMENTS,
    STORAGE_USAGE,
    TABLE_SIZES,
    BILLING_MODELS,
    BILLING_EXPORT,
    REST_JOBS,
    TASK_LOG,
    *CATALOG_KINDS,
]


@lru_cache(maxsize=256)
def kind_of(columns: tuple[str, ...]) -> Kind | None:
    """The kind that fits best: one that lacks nothing, then the one that reads the most."""
    return min(
        (kind for kind in KINDS if kind.identifies(columns)),
        key=lambda kind: (bool(kind.missing(columns)), -len(kind.fields_in(columns))),
        default=None,
    )
