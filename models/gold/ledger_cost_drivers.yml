version: 2

models:
  - name: ledger_cost_drivers
    description: >-
      One row per day, team, line, subject and rate: what is needed to say why the spend changed. It
      sums to ledger_daily_spend.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_cost_drivers_key
          arguments:
            columns: [billing_date, team, line, subject, rate_key]
            required: 4
            day_column: billing_date
      - bq_ledger.ledger_sums_to_jobs:
          name: ledger_cost_drivers_sum_to_daily_spend
          arguments: {total: ledger_daily_spend}
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: line, data_type: string, description: "`jobs`, `idle_capacity`, `storage`, or `price` for what commitments and midnight change in the cost of used slots."}
      - {name: subject, data_type: string, description: "The node or dashboard, or else the user; the reservation for idle capacity and the dataset for storage."}
      - {name: rate_key, data_type: string, description: "For jobs, the location and the edition or `on_demand`."}
      - {name: run_count, data_type: int64, description: "The jobs that cost something, a script counting once."}
      - {name: units, data_type: float64, description: "TiB or slot-hours paid for."}
      - {name: main_shape, data_type: string, description: "For scheduled work, the query shape of its dearest job."}
      - {name: query_shapes, data_type: string, description: "For scheduled work, all its query shapes, joined by commas."}
      - {name: tool_version, data_type: string, description: '{{ doc("ledger_tool_version") }}'}
      - {name: cost_usd, data_type: float64, description: "In US dollars, unrounded."}
