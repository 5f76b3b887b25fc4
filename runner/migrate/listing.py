"""The ledger's scheduled queries, dearest first."""

from runner.console import note
from runner.output import print_rows
from runner.warehouses.base import Warehouse


def list_scheduled_queries(warehouse: Warehouse, output_format: str) -> None:
    rows = warehouse.query(
        f"""
        select
            replace(node_id, 'scheduled_query:', '') as destination,
            project_id,
            location,
            team,
            user_email,
            max(billing_date) as last_run,
            cast(sum(job_count) as int64) as job_count,
            sum(cost_usd) as cost_usd
        from {warehouse.gold("daily_cost")}
        where tool = 'scheduled_query'
        group by node_id, project_id, location, team, user_email
        order by cost_usd desc nulls last, destination nulls last, project_id, user_email
        """
    )
    print_rows(rows, output_format)
    if not rows.num_rows:
        note("The ledger holds no job of a scheduled query.")
    elif output_format == "table":
        note("To convert one: bq-ledger migrate FILE.sql, or projects/…/transferConfigs/ID")
