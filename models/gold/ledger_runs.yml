version: 2

models:
  - name: ledger_runs
    description: >-
      One row per dbt or Dataform invocation, also when it is seen only in its jobs.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_runs_key
          arguments:
            columns: [tool, run_id]
      - bq_ledger.ledger_accepted_values:
          name: ledger_runs_accepted_values
          config: {severity: warn}
          arguments:
            values:
              status: [SUCCEEDED, FAILED, CANCELLED, CANCELING, RUNNING, STATE_UNSPECIFIED, UNKNOWN]
    columns:
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: environment, data_type: string, description: '{{ doc("ledger_environment") }}'}
      - {name: run_id, data_type: string, description: '{{ doc("ledger_run_id") }}'}
      - {name: project_name, data_type: string, description: "The dbt project or the Dataform repository."}
      - {name: command, data_type: string, description: "dbt's sub-command, or Dataform's workflow config."}
      - {name: tool_version, data_type: string, description: '{{ doc("ledger_tool_version") }}'}
      - {name: user_email, data_type: string, description: '{{ doc("ledger_user_email") }}'}
      - {name: status, data_type: string, description: "`SUCCEEDED`, `FAILED`, `CANCELLED`, `CANCELING` or `RUNNING`; `UNKNOWN` for a run seen only in its jobs."}
      - {name: run_date, data_type: date, description: "The first Pacific day with a result or a job of the run."}
      - {name: last_date, data_type: date, description: "The last such day."}
      - {name: start_time, data_type: timestamp, description: "When the run, or else its first job, began, in UTC."}
      - {name: end_time, data_type: timestamp, description: "When the run, or else its last job, ended, in UTC."}
      - {name: duration_seconds, data_type: float64, description: "The time from its start to its end."}
      - {name: node_count, data_type: int64, description: "The nodes with a result, or else those that its jobs name."}
      - {name: failed_node_count, data_type: int64, description: "The nodes that failed; null without results."}
      - {name: job_count, data_type: int64, description: '{{ doc("ledger_job_count") }}'}
      - {name: total_bytes_billed, data_type: int64, description: '{{ doc("ledger_total_bytes_billed") }}'}
      - {name: total_slot_ms, data_type: int64, description: '{{ doc("ledger_total_slot_ms") }}'}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
