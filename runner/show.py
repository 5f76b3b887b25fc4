"""Choose the rows and columns of a gold table to print."""

from collections.abc import Sequence

from runner.console import note
from runner.errors import BadInput
from runner.output import print_rows
from runner.project import gold_tables
from runner.warehouses.base import Warehouse

_SCREEN_ROWS = 40
_SCREEN_COLUMNS = 8
_AMOUNTS = ("monthly_saving_usd", "cost_usd", "amount_usd", "billed_usd")
# Statements read by period. Other tables put their largest amounts first.
_ORDERS = {
    "chargeback": ["month desc", "team", "line", "currency"],
    "reconciliation": ["billing_date desc", "charge"],
}
# What fits a screen, for the tables whose first columns do not say enough.
_HEADLINE_COLUMNS = {
    "jobs": "billing_date job_id tool node_id user_email team pricing_model",
    "daily_cost": "billing_date team tool node_id user_email job_count",
    "runs": "tool environment run_id status start_time node_count",
    "node_runs": "run_id node_id status start_time duration_seconds row_count",
    "nodes": "node_id team kind test_cost_usd read_cost_usd storage_cost_usd",
    "capacity": "billing_date reservation_id edition used_usd idle_usd borrowed_usd is_estimate",
    "storage": "billing_date table_name team billing_model bytes other_model_cost_usd",
    "reconciliation": "billing_date charge ledger_usd google_usd difference_usd unexplained_usd",
}


def show_table(
    warehouse: Warehouse,
    name: str,
    columns: str | None,
    conditions: Sequence[str],
    limit: int | None,
    output_format: str,
) -> None:
    name = name.lower().removeprefix("ledger_")
    if name not in gold_tables():
        raise BadInput(f"no table `{name}`: choose from {', '.join(gold_tables())}")
    relation = warehouse.gold(name)
    known = warehouse.query(f"select * from {relation} limit 0").column_names
    amount = [column for column in _AMOUNTS if column in known][:1]
    on_screen = output_format == "table"

    chosen = [column.strip() for column in columns.split(",")] if columns else known
    if on_screen and not columns:
        headline = _HEADLINE_COLUMNS.get(name, "").split() or known[:_SCREEN_COLUMNS]
        chosen = list(dict.fromkeys(headline + amount))
    filters = [condition.partition("=") for condition in conditions]
    for column in chosen + [column for column, _, _ in filters]:
        if column not in known:
            raise BadInput(f"ledger_{name} has no column `{column}`: it has {', '.join(known)}")
    if limit is None and on_screen:
        limit = _SCREEN_ROWS

    tests = [f"cast({column} as string) = @p{n}" for n, (column, _, _) in enumerate(filters)]
    order = _ORDERS.get(name) or [f"{column} desc nulls last" for column in amount] + known[:3]
    rows = warehouse.query(
        f"select {', '.join(chosen)} from {relation} where {' and '.join(tests) or 'true'} "
        f"order by {', '.join(order)} {'' if limit is None else f'limit {limit + 1}'}",
        **{f"p{n}": value for n, (_, _, value) in enumerate(filters)},
    )
    print_rows(rows.slice(0, limit), output_format)
    if limit is not None and rows.num_rows > limit:
        note(f"The first {limit} rows. For more, raise --limit or use --format csv.")
    if on_screen and len(chosen) < len(known):
        note(f"{len(chosen)} of {len(known)} columns. Choose others with --columns.")
