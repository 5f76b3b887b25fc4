version: 2

models:
  - name: ledger_storage
    description: >-
      One row per day and table, with what it cost to store, before the free tier.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_storage_key
          arguments:
            columns: [billing_date, table_name, location]
            day_column: billing_date
    columns:
      - {name: billing_date, data_type: date, description: "The Pacific day."}
      - {name: table_name, data_type: string, description: "`project.dataset.table`."}
      - {name: dataset_name, data_type: string, description: "`project.dataset`."}
      - {name: project_id, data_type: string, description: "The project that holds the table and pays for it."}
      - {name: location, data_type: string, description: "The region or multi-region, in lower case."}
      - {name: billing_model, data_type: string, description: "`logical` or `physical`."}
      - {name: node_id, data_type: string, description: "The model, action or source that the table belongs to, if any."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: bytes, data_type: int64, description: "The bytes billed under that model, on average over the day."}
      - {name: long_term_bytes, data_type: int64, description: "The part of them at the long-term rate."}
      - {name: cost_usd, data_type: float64, description: "The day's cost in US dollars, unrounded."}
      - {name: other_model_cost_usd, data_type: float64, description: "What the day would cost under the other billing model; null if no snapshot of TABLE_STORAGE tells."}
      - {name: is_estimate, data_type: boolean, description: "Whether the day is priced from a snapshot, or at a rate that had to be assumed."}
