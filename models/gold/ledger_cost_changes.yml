version: 2

models:
  - name: ledger_cost_changes
    description: >-
      One row per day and cause of its change in spend against the same weekday a week before. A
      day's causes sum to that change. A day has rows only if both days have spend.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_cost_changes_key
          arguments:
            columns: [billing_date, team, kind, subject]
            day_column: billing_date
    columns:
      - {name: billing_date, data_type: date, description: '{{ doc("ledger_billing_date") }}'}
      - {name: against_date, data_type: date, description: "The day a week before."}
      - {name: kind, data_type: string, description: "`new_work`, `stopped_work`, `more_runs`, `fewer_runs`, `dearer_runs`, `cheaper_runs`, `price`, `idle_capacity` or `storage`."}
      - {name: subject, data_type: string, description: "The node, dashboard, user, reservation or dataset."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: detail, data_type: string, description: "The figures behind the cause, and whether the SQL or the dbt version changed."}
      - {name: change_usd, data_type: float64, description: "This cause's part of the change, in US dollars."}
