version: 2

models:
  - name: ledger_daily_cost
    description: >-
      One row per day, project, location, team, tool, environment, node, user and pricing model. The
      table for dashboards.
    config:
      meta:
        refresh: hourly
        # For Lightdash, which reads its metrics from here.
        metrics:
          total_cost_usd:
            label: Cost
            type: sum
            sql: "${cost_usd}"
            format: "[$$]#,##0.00"
          tib_billed:
            label: Bytes billed (TiB)
            type: sum
            sql: "${total_bytes_billed} / 1099511627776"
            format: "#,##0.00"
          slot_hours:
            label: Slot-hours
            type: sum
            sql: "${total_slot_ms} / 3600000"
            format: "#,##0.0"
          jobs:
            label: Jobs
            type: sum
            sql: "${job_count}"
            format: "#,##0"
          failed_jobs:
            label: Failed jobs
            type: sum
            sql: "${error_count}"
            format: "#,##0"
          error_rate:
            label: Error rate
            type: number
            sql: "${failed_jobs} / nullif(${jobs}, 0)"
            format: "0.0%"
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_daily_cost_key
          arguments:
            columns: [billing_date, project_id, location, team, tool, pricing_model, environment, node_id, user_email]
            required: 6
            day_column: billing_date
      - bq_ledger.ledger_sums_to_jobs:
          name: ledger_daily_cost_sums_to_jobs
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: project_id, data_type: string, description: '{{ doc("ledger_project_id") }}'}
      - {name: location, data_type: string, description: '{{ doc("ledger_location") }}'}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: environment, data_type: string, description: '{{ doc("ledger_environment") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: user_email, data_type: string, description: '{{ doc("ledger_user_email") }}'}
      - {name: pricing_model, data_type: string, description: '{{ doc("ledger_pricing_model") }}'}
      - {name: job_count, data_type: int64, description: '{{ doc("ledger_job_count") }}'}
      - {name: top_level_job_count, data_type: int64, description: "The jobs that are not part of a script: how many times work was submitted."}
      - {name: error_count, data_type: int64, description: '{{ doc("ledger_error_count") }}'}
      - {name: estimate_count, data_type: int64, description: "The jobs whose cost is an estimate."}
      - {name: total_bytes_processed, data_type: int64, description: '{{ doc("ledger_total_bytes_processed") }}'}
      - {name: total_bytes_billed, data_type: int64, description: '{{ doc("ledger_total_bytes_billed") }}'}
      - {name: total_slot_ms, data_type: int64, description: '{{ doc("ledger_total_slot_ms") }}'}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
