version: 2

models:
  - name: ledger_node_runs
    description: >-
      One row per dbt result, Dataform action or logged task in a run: the task log. A node that is seen only in
      jobs has its row, and so has one that failed or was skipped with no job. A run's jobs that
      name no node are the node `unattributed`.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_node_runs_key
          arguments:
            columns: [tool, run_id, node_id]
            day_column: run_date
      - bq_ledger.ledger_accepted_values:
          name: ledger_node_runs_accepted_values
          config: {severity: warn}
          arguments:
            day_column: run_date
            values:
              status: [success, error, skipped, partial success, no-op, reused, pass, fail, warn, runtime error, PENDING, QUEUED, RUNNING, SKIPPED, DISABLED, SUCCEEDED, CANCELLED, FAILED, unknown]
    columns:
      - {name: run_date, data_type: date, description: "The run's first Pacific day."}
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: environment, data_type: string, description: '{{ doc("ledger_environment") }}'}
      - {name: run_id, data_type: string, description: '{{ doc("ledger_run_id") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: task_index, data_type: int64, description: "The node's place in the run by start time, from 1. Nodes that never began come last."}
      - {name: description, data_type: string, description: "The node's description."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: status, data_type: string, description: "The status as dbt or Dataform spells it; `unknown` for a node seen only in jobs."}
      - {name: outcome, data_type: string, description: "One vocabulary for both tools: `succeeded`, `warned`, `failed`, `skipped`, `cancelled`, `running` or `unknown`. Without a status it follows the node's last job."}
      - {name: error_message, data_type: string, description: "Why it failed or warned, with quoted values masked."}
      - {name: start_time, data_type: timestamp, description: "When it began, in UTC."}
      - {name: end_time, data_type: timestamp, description: "When it ended, in UTC."}
      - {name: duration_seconds, data_type: float64, description: "How long it took."}
      - {name: job_id, data_type: string, description: "Its main job: the one that its result names, or else its last."}
      - {name: job_count, data_type: int64, description: '{{ doc("ledger_job_count") }}'}
      - {name: row_count, data_type: int64, description: "Rows written, from DML statistics, the job's output stage or dbt's result; null when unknown."}
      - {name: total_bytes_billed, data_type: int64, description: '{{ doc("ledger_total_bytes_billed") }}'}
      - {name: total_slot_ms, data_type: int64, description: '{{ doc("ledger_total_slot_ms") }}'}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
      - {name: task_cost_usd, data_type: float64, description: "For a logged task, what its jobs cost, even where `cost_usd` counts them under their Dataform action. Never add the two. Null for other rows."}
