"""BigQuery's REST API on loopback, for the real dbt adapter and the real client.

Google's GoogleSQL analyzer judges every statement and its reference engine runs it. Tests start at
server.py. Not imitated: IAM, bytes billed, concurrent transactions, limits on correlated
subqueries, script variables and loops, and the views that `dbt docs generate` reads.
"""

from support.bigquery.server import BigQueryServer

__all__ = ["BigQueryServer"]
