"""What the demo company spent, read from the gold tables, and what to try next."""

import os
import shlex
import shutil
import sys

from runner.console import note
from runner.output import print_rows
from runner.warehouses.base import Warehouse

_DEAREST_NODES = 8
_NEXT_COMMANDS = (
    "why",
    "show findings",
    "show nodes",
    "show chargeback",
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
    # After `make demo` the program is in a virtual environment that is not active.
    program = (
        "bq-ledger" if shutil.which("bq-ledger") else f"{os.path.relpath(sys.executable)} -m runner"
    )
    for command in _NEXT_COMMANDS:
        note(f"  {program} {command} {shlex.join(ledger_options)}")
