"""Fill parsed_shapes: each recent query shape is parsed once."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import click

from runner.console import note, warn
from runner.ledger import Ledger
from runner.periods import pacific_day
from runner.settings import Settings
from runner.warehouses.base import Warehouse

if TYPE_CHECKING:
    from runner.catalog.samples import Uses

# Raise it when the parser learns something, and every recent shape is parsed again.
PARSER_VERSION = 1
_FIRST_READER = "model.bq_ledger.ledger_int_table_uses"
_BATCH_SHAPES = 25_000


def first_recent_day(settings: Settings, days: int) -> date:
    """The first of the last `days` Pacific days."""
    today = pacific_day(settings.now())
    return today - timedelta(days=days - 1)


def parse_new_shapes(warehouse: Warehouse, settings: Settings) -> int:
    """Parse and land the recent shapes that are not yet parsed. Returns how many there were."""
    first_day = first_recent_day(settings, settings.consumer_days)
    # A shape is sampled in the month of its job's creation, up to two days before the job ends.
    missing = warehouse.query(f"""
        select query_shape, sample_query
        from {warehouse.stored("query_samples")}
        where
            data_date >= date '{(first_day - timedelta(days=2)).replace(day=1)}'
            and query_shape in (
                select query_shape from {warehouse.gold("jobs")}
                where billing_date >= date '{first_day}' and pricing_model != 'script'
            )
            and query_shape not in (
                select query_shape from {warehouse.stored("parsed_shapes")}
                where parser_version >= {PARSER_VERSION}
            )
        qualify row_number() over (partition by query_shape order by sample_order, sample_query) = 1
    """)
    if len(missing) >= 1000:
        note(f"Parsing {len(missing):,} new query shapes")
    for first in range(0, len(missing), _BATCH_SHAPES):
        from runner.catalog.samples import parse_samples

        shapes, samples = missing.slice(first, _BATCH_SHAPES).to_pydict().values()
        parsed = zip(shapes, parse_samples(samples), strict=True)
        with warehouse.load("query_samples") as load:
            load.append_rows("parsed_shapes", [row for pair in parsed for row in _rows(*pair)])
    return len(missing)


def _rows(shape: str, uses: "Uses") -> Iterator[dict[str, Any]]:
    shared = {
        "query_shape": shape,
        "parser_version": PARSER_VERSION,
        "is_understood": uses is not None,
    }
    if not uses:
        yield shared
    for name, use in (uses or {}).items():
        yield shared | {
            "written_name": name.removeprefix("_SESSION."),
            "column_names": ",".join(sorted(use.columns)) or None,
            "possible_column_names": ",".join(sorted(use.possible_columns - use.columns)) or None,
            "selects_all": use.selects_all,
        }


def parse_during_build(ledger: Ledger) -> Callable[[Any], None]:
    """A dbt callback. A model waits for it, so one build both takes the samples and uses them."""

    def on_event(event: Any) -> None:
        if event.info.name != "NodeStart" or event.data.node_info.unique_id != _FIRST_READER:
            return
        try:
            with ledger.writing(store_settings=False) as warehouse:
                parse_new_shapes(warehouse, ledger.settings)
        except click.ClickException as error:
            warn(f"new query shapes count as reading any column until parsed: {error.message}")

    return on_event
