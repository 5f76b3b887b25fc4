# The function's profile. deploy.sh sets the variables.
bq_ledger:
  target: events
  outputs:
    events:
      type: bigquery
      method: oauth
      project: "{{ env_var('LEDGER_PROJECT') }}"
      dataset: "{{ env_var('LEDGER_DATASET') }}"
      location: "{{ env_var('LEDGER_LOCATION') }}"
