"""bq-ledger's runner: it lands raw rows, runs the dbt project and presents the gold tables."""
