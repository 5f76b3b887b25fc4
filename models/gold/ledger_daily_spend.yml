version: 2

models:
  - name: ledger_daily_spend
    description: >-
      One row per day, team, line, subject, project and location: the whole spend as the ledger
      estimates it, with jobs, idle slots and storage.
    config:
      meta:
        # For Lightdash, which reads its metrics from here.
        metrics:
          total_spend_usd:
            label: Spend
            type: sum
            sql: "${cost_usd}"
            format: "[$$]#,##0.00"
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_daily_spend_key
          arguments:
            columns: [billing_date, team, line, project_id, location, subject]
            required: 3
            day_column: billing_date
    columns:
      - {name: billing_date, data_type: date, description: "The Pacific day. A reservation's job counts on each day that it ran."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: line, data_type: string, description: "`on_demand`, `capacity_used`, `capacity_idle` or `storage`."}
      - {name: subject, data_type: string, description: "The reservation for idle capacity, the `project.dataset` for storage, and null for jobs."}
      - {name: project_id, data_type: string, description: "The project that Google charges: for capacity, the administration project."}
      - {name: location, data_type: string, description: "The region or multi-region, in lower case."}
      - {name: cost_usd, data_type: float64, description: "In US dollars, unrounded, before the free tier and credits."}
