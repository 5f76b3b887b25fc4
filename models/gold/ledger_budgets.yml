version: 2

models:
  - name: ledger_budgets
    description: >-
      One row per month and team: its spend so far, its forecast and its budget.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_budgets_key
          arguments:
            columns: [month, team]
      - bq_ledger.ledger_accepted_values:
          name: ledger_budgets_accepted_values
          arguments:
            values:
              status: [no_budget, ok, at_risk, over]
    columns:
      - {name: month, data_type: date, description: "The first day of the month."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: budget_usd, data_type: float64, description: "The team's `monthly_budget_usd` as it is set now; null for none."}
      - {name: spent_usd, data_type: float64, description: "Its share of ledger_daily_spend so far: jobs, idle capacity and storage."}
      - {name: forecast_usd, data_type: float64, description: "The month's whole days so far, plus the average of the last 14 for each day left. For a past month, what was spent."}
      - {name: status, data_type: string, description: "`ok`, `at_risk` (the forecast is over), `over` or `no_budget`."}
