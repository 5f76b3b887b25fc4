version: 2

models:
  - name: ledger_alerts
    description: >-
      One row per recent failure, anomaly or budget breach that its team should hear of. `bq-ledger
      alert` sends each once.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_alerts_key
          arguments:
            columns: [alert_id]
    columns:
      - {name: alert_id, data_type: string, description: "The same for as long as the alert stands."}
      - {name: kind, data_type: string, description: "`failure`, `anomaly` or `budget`."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: subject, data_type: string, description: "The node or team that it is about."}
      - {name: alert_date, data_type: date, description: "The day on which it began; for a budget, the month."}
      - {name: message, data_type: string, description: "What to tell the team, with quoted values masked."}
