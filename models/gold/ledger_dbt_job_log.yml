version: 2

sources:
  - name: bq_ledger
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}"
    tables:
      - name: ledger_dbt_job_log
        description: >-
          One row per finished job of a dbt invocation that the on-run-end macro logged. It holds
          usage: for cost and team, join ledger_jobs.
        config:
          meta: {is_gold: true, day_column: billing_date, cluster_by: [invocation_id]}
        columns:
          - {name: invocation_id, data_type: string, description: "dbt's invocation id, which is run_id in the other tables."}
          - {name: environment, data_type: string, description: "dbt's target name."}
          - {name: node_id, data_type: string, description: "The unique_id of the node that ran the job; null for dbt's own statements."}
          - {name: project_id, data_type: string, description: "{{ doc('bq_ledger', 'ledger_project_id') }}"}
          - {name: location, data_type: string, description: "{{ doc('bq_ledger', 'ledger_location') }}"}
          - {name: job_id, data_type: string, description: "The job's bare id."}
          - {name: parent_job_id, data_type: string, description: "The script that the job is part of."}
          - {name: creation_time, data_type: timestamp, description: "When the job was created, in UTC."}
          - {name: start_time, data_type: timestamp, description: "When it began to run, in UTC."}
          - {name: end_time, data_type: timestamp, description: "When it ended, in UTC."}
          - {name: billing_date, data_type: date, description: "The Pacific day on which it ended."}
          - {name: job_type, data_type: string, description: "QUERY, LOAD, EXTRACT or COPY."}
          - {name: statement_type, data_type: string, description: "As in JOBS: SELECT, MERGE, SCRIPT and so on."}
          - {name: user_email, data_type: string, description: "{{ doc('bq_ledger', 'ledger_user_email') }}"}
          - {name: cache_hit, data_type: boolean, description: "Whether the result came from the cache."}
          - {name: total_bytes_processed, data_type: int64, description: "Bytes read; 0 for a script, whose children carry them."}
          - {name: total_bytes_billed, data_type: int64, description: "Bytes billed; 0 for a script, and null under row-level security."}
          - {name: total_slot_ms, data_type: int64, description: "Slot time in milliseconds; 0 for a script."}
          - {name: reservation_id, data_type: string, description: "The reservation that it ran in; null on demand."}
          - {name: inserted_row_count, data_type: int64, description: "Rows that a DML statement inserted."}
          - {name: updated_row_count, data_type: int64, description: "Rows that a DML statement updated."}
          - {name: deleted_row_count, data_type: int64, description: "Rows that a DML statement deleted."}
          - {name: error_reason, data_type: string, description: "Google's short code for the error; null on success."}
          - {name: error_message, data_type: string, description: "The error, with the values that it quotes masked."}
