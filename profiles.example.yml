# Copy this to profiles.yml, here or in ~/.dbt. dbt and the runner both read it.
bq_ledger:
  target: local
  outputs:
    local:
      type: duckdb
      path: ledger.duckdb
      threads: 2
    bigquery:
      type: bigquery
      method: oauth # run `gcloud auth application-default login` first
      project: your-project
      dataset: analytics # the ledger goes to analytics_ledger
      location: US
      threads: 4
