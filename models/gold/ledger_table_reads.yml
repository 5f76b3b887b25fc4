version: 2

models:
  - name: ledger_table_reads
    description: >-
      One row per day, table and reader. A reader is an account, acting for a team, tool and node. A
      job's cost is split equally over the tables that it read.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_table_reads_key
          arguments:
            columns: [billing_date, table_name, team, tool, node_id, user_email]
            required: 4
            day_column: billing_date
      - bq_ledger.ledger_sums_to_jobs:
          name: ledger_table_reads_sums_to_jobs
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: table_name, data_type: string, description: "The `project.dataset.table` read; `unattributed` for jobs that list none."}
      - {name: user_email, data_type: string, description: '{{ doc("ledger_user_email") }}'}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: read_count, data_type: int64, description: "The jobs that read the table. A job that read three tables counts for each."}
      - {name: last_read_time, data_type: timestamp, description: "When the day's last such job ended, in UTC."}
      - {name: allocated_bytes_billed, data_type: float64, description: "The table's equal share of those jobs' bytes billed."}
      - {name: cost_usd, data_type: float64, description: '{{ doc("ledger_cost_usd") }}'}
