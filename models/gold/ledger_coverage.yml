version: 2

models:
  - name: ledger_coverage
    description: >-
      One row per day, project and location: how far the day's figures can be trusted.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_coverage_key
          arguments:
            columns: [billing_date, project_id, location]
      - bq_ledger.ledger_sums_to_jobs:
          name: ledger_coverage_sums_to_jobs
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: project_id, data_type: string, description: '{{ doc("ledger_project_id") }}'}
      - {name: location, data_type: string, description: '{{ doc("ledger_location") }}'}
      - {name: is_read, data_type: boolean, description: "False for a day of which the ledger knows nothing."}
      - {name: unread_sources, data_type: string, description: "The live sources that the last attempt could not read for this day, each with the reason; null for none."}
      - {name: job_count, data_type: int64, description: '{{ doc("ledger_job_count") }}'}
      - {name: unpriced_job_count, data_type: int64, description: "Jobs whose bytes are hidden, so that their cost is unknown."}
      - {name: estimated_job_count, data_type: int64, description: "Jobs whose cost is an estimate."}
      - {name: unattributed_job_count, data_type: int64, description: "Jobs with no team."}
      - {name: unfinished_job_count, data_type: int64, description: "Jobs not yet seen to end."}
      - {name: stale_job_count, data_type: int64, description: "Unfinished jobs over three days old, which are no longer read again."}
      - {name: unattributed_usd, data_type: float64, description: "The cost of the jobs with no team."}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
