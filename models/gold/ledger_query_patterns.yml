version: 2

models:
  - name: ledger_query_patterns
    description: >-
      One row per day and query shape, with one sample text in which literals are masked.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_query_patterns_key
          arguments:
            columns: [billing_date, query_shape]
            day_column: billing_date
      - bq_ledger.ledger_sums_to_jobs:
          name: ledger_query_patterns_sums_to_jobs
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: query_shape, data_type: string, description: '{{ doc("ledger_query_shape") }}'}
      - {name: team, data_type: string, description: "The team, where the day's jobs have only one."}
      - {name: tool, data_type: string, description: "The tool, where the day's jobs have only one."}
      - {name: node_id, data_type: string, description: "The node, where the day's jobs have only one."}
      - {name: user_email, data_type: string, description: "The account, where the day's jobs have only one."}
      - {name: job_count, data_type: int64, description: "The jobs of this shape, leaving out scripts whose children are known."}
      - {name: error_count, data_type: int64, description: '{{ doc("ledger_error_count") }}'}
      - {name: max_duration_seconds, data_type: float64, description: "How long the slowest job ran."}
      - {name: total_bytes_billed, data_type: int64, description: '{{ doc("ledger_total_bytes_billed") }}'}
      - {name: total_slot_ms, data_type: int64, description: '{{ doc("ledger_total_slot_ms") }}'}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
      - {name: sample_query, data_type: string, description: "The first 600 characters of the shape's earliest query that month, without comments and with `?` for each literal."}
