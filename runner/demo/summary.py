"""What the demo company spent, read from the gold tables, and what to try next."""

import shlex

from runner.console import note
from runner.output import print_rows
from runner.warehouses.base import Warehouse

_DEAREST_NODES = 8
_NEXT_COMMANDS = (
    "show chargeback",
    "show reconciliation",
    "show nodes",
    "show runs",
    "show jobs --where team=finance",
)


def print_summary(warehouse: Warehouse, ledger_options: list[str]) -> None:
    daily_cost = warehouse.gold("daily_cost")
    [total] = warehouse.query(
        "select sum(cost_usd) as usd, sum(job_count) as jobs, "
        f"min(billing_date) as first_day, max(billing_date) as last_day from {daily_cost}"
    ).to_pylist()
    print(
        f"\n{total['jobs']:,} synthetic jobs cost ${total['usd']:,.2f} "
        f"from {total['first_day']} to {total['last_day']}.\n"
    )

    def print_breakdown(title: str, columns: str, condition: str = "true", rows: int = 99) -> None:
        found = warehouse.query(
            f"select {columns}, sum(job_count)::bigint as jobs, sum(cost_usd) as cost_usd, "
            f"100 * sum(cost_usd) / @total as percent from {daily_cost} where {condition} "
            f"group by all order by cost_usd desc limit {rows}",
            total=total["usd"],
        )
        print_rows(found, "table", title)

    print_breakdown("By team", "team")
    print_breakdown("By tool", "tool")
    print_breakdown(
        "Dearest models and actions", "node_id, team", "tool in ('dbt', 'dataform')", _DEAREST_NODES
    )
    bill = warehouse.query(
        f"select line, sum(amount_usd) as amount_usd from {warehouse.gold('chargeback')} "
        "group by line order by amount_usd desc"
    )
    print_rows(bill, "table", "The whole bill")
    note("Try next:")
    for command in _NEXT_COMMANDS:
        note(f"  bq-ledger {command} {shlex.join(ledger_options)}")
