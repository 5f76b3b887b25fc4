version: 2

models:
  - name: ledger_violations
    description: One row per gold table and standard that it does not meet. `check standards` prints it.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_violations_key
          arguments:
            columns: [table_name, rule]
    columns:
      - {name: team, data_type: string, description: "The team that owns the table, or `unattributed`."}
      - {name: table_name, data_type: string, description: "`project.dataset.table`."}
      - {name: rule, data_type: string, description: "`description`, `columns`, `owner`, `support_channel`, `refresh`, `name` or `primary_key`."}
      - {name: action, data_type: string, description: "What to do about it."}
      - {name: owner, data_type: string, description: "From the table's `owner` meta key, label or group."}
      - {name: tool, data_type: string, description: "`dbt` or `dataform`, if either builds it."}
      - {name: node_id, data_type: string, description: "The node that builds it."}
      - {name: file_path, data_type: string, description: "That node's file within its project."}
