# For the repository's root. Name the first profile as dbt_project.yml does; Dataform needs only the second.
shop:
  target: preview
  outputs: &outputs
    prod:
      type: bigquery
      method: oauth
      project: my-project
      dataset: analytics
      location: US
      threads: 8
    preview:
      type: bigquery
      method: oauth
      project: my-project
      dataset: "{{ env_var('PREVIEW', 'preview') }}"
      location: US
      threads: 8

bq_ledger:
  target: prod
  outputs: *outputs
