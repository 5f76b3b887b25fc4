version: 2

models:
  - name: ledger_jobs
    description: >-
      One row per BigQuery job, whatever its state, priced and attributed. Every other cost table
      sums to this one.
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
            type: count
            sql: "${job_id}"
            format: "#,##0"
          failed_jobs:
            label: Failed jobs
            type: sum
            sql: "case when ${is_error} then 1 else 0 end"
            format: "#,##0"
          error_rate:
            label: Error rate
            type: number
            sql: "${failed_jobs} / nullif(${jobs}, 0)"
            format: "0.0%"
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_jobs_key
          arguments:
            columns: [project_id, location, job_id]
            day_column: billing_date
      - bq_ledger.ledger_accepted_values:
          name: ledger_jobs_accepted_values
          arguments:
            day_column: billing_date
            values:
              pricing_model: [on_demand, capacity, free, script, unfinished, unknown]
              attributed_by: [job_id, dbt_comment, dbt_label, dataform_label, tool_label, tool_comment, job_prefix, destination_table, none]
      # Google may add to its lists, and that must not fail a user's build.
      - bq_ledger.ledger_accepted_values:
          name: ledger_jobs_accepted_values_from_google
          config: {severity: warn}
          arguments:
            day_column: billing_date
            values:
              state: [PENDING, RUNNING, DONE]
              job_type: [QUERY, LOAD, EXTRACT, COPY]
              edition: [STANDARD, ENTERPRISE, ENTERPRISE_PLUS]
    columns:
      - {name: project_id, data_type: string, description: '{{ doc("ledger_project_id") }}'}
      - {name: location, data_type: string, description: '{{ doc("ledger_location") }}'}
      - {name: job_id, data_type: string, description: "The job's id, unique within its project and location."}
      - {name: parent_job_id, data_type: string, description: "The script that the job is part of; null for a job of its own."}
      - {name: creation_time, data_type: timestamp, description: "When the job was submitted, in UTC."}
      - {name: start_time, data_type: timestamp, description: "When it began to run, in UTC."}
      - {name: end_time, data_type: timestamp, description: "When it ended, in UTC; null until then."}
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: duration_seconds, data_type: float64, description: "The time from its start to its end."}
      - {name: state, data_type: string, description: "`PENDING`, `RUNNING` or `DONE`. A failed job is `DONE` too."}
      - {name: job_type, data_type: string, description: "`QUERY`, `LOAD`, `EXTRACT` or `COPY`; null for background work."}
      - {name: statement_type, data_type: string, description: "The kind of SQL statement, such as `SELECT`, `MERGE` or `SCRIPT`."}
      - {name: user_email, data_type: string, description: '{{ doc("ledger_user_email") }}'}
      - {name: cache_hit, data_type: boolean, description: "Whether the result came from the cache."}
      - {name: is_error, data_type: boolean, description: "Whether the job failed or was cancelled."}
      - {name: error_reason, data_type: string, description: "Google's code for the error; `stopped` for a cancelled job."}
      - {name: error_message, data_type: string, description: "The error's message, with the values that it quotes masked."}
      - {name: total_bytes_processed, data_type: int64, description: '{{ doc("ledger_total_bytes_processed") }}'}
      - {name: total_bytes_billed, data_type: int64, description: '{{ doc("ledger_total_bytes_billed") }}'}
      - {name: total_slot_ms, data_type: int64, description: '{{ doc("ledger_total_slot_ms") }}'}
      - {name: inserted_row_count, data_type: int64, description: "Rows that a DML statement inserted."}
      - {name: updated_row_count, data_type: int64, description: "Rows that a DML statement updated."}
      - {name: deleted_row_count, data_type: int64, description: "Rows that a DML statement deleted."}
      - {name: output_row_count, data_type: int64, description: "Rows that the job's output stage wrote to its destination table."}
      - {name: pricing_model, data_type: string, description: '{{ doc("ledger_pricing_model") }}'}
      - {name: reservation_id, data_type: string, description: "The reservation that ran the job, as `admin-project:LOCATION.name`."}
      - {name: edition, data_type: string, description: "That reservation's edition."}
      - {name: rate_usd, data_type: float64, description: "The rate in force, per TiB on demand or per slot-hour in a reservation."}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
      - {name: is_estimate, data_type: boolean, description: "True where JOBS cannot settle the cost: a cancelled job, model training, a script without its children, or a rate that is not listed."}
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: tool_version, data_type: string, description: '{{ doc("ledger_tool_version") }}'}
      - {name: environment, data_type: string, description: '{{ doc("ledger_environment") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: run_id, data_type: string, description: '{{ doc("ledger_run_id") }}'}
      - {name: attributed_by, data_type: string, description: "The evidence that named the node, or else the tool; `none` for neither."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: transaction_id, data_type: string, description: "The transaction that the job ran in."}
      - {name: destination_table, data_type: string, description: "The `project.dataset.table` that it wrote; null for query results and temporary tables."}
      - {name: referenced_tables, data_type: string, description: "The tables that it read, joined by commas. For a view, JOBS lists the tables behind it."}
      - {name: query_shape, data_type: string, description: '{{ doc("ledger_query_shape") }}'}
