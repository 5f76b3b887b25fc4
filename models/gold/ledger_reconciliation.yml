version: 2

models:
  - name: ledger_reconciliation
    description: >-
      One row per day and kind of charge within the Cloud Billing export's dates. It sets the ledger's
      figure against Google's, and splits the difference into six causes that sum to it.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_reconciliation_key
          arguments:
            columns: [billing_date, charge]
    columns:
      - {name: billing_date, data_type: date, description: "The Pacific day of the usage, whenever Google reported it."}
      - {name: charge, data_type: string, description: "`on_demand`, `capacity` or `storage`; any other SKU under its own description."}
      - {name: ledger_usd, data_type: float64, description: "The ledger's figure, as in ledger_daily_spend."}
      - {name: google_usd, data_type: float64, description: "The export's figure, after credits."}
      - {name: difference_usd, data_type: float64, description: "Google's figure less the ledger's."}
      - {name: free_tier_usd, data_type: float64, description: "Cause: usage that the free tier covered."}
      - {name: credits_usd, data_type: float64, description: "Cause: promotions, discounts and other credits."}
      - {name: hidden_bytes_usd, data_type: float64, description: "Cause: Google's excess in projects where row-level security hid a job's bytes that day."}
      - {name: not_read_usd, data_type: float64, description: "Cause: projects, regions or reservations of which the ledger has nothing, or only part of the timeline, that day."}
      - {name: other_sku_usd, data_type: float64, description: "Cause: a SKU that the ledger does not estimate, such as streaming."}
      - {name: unexplained_usd, data_type: float64, description: "What the other causes leave."}
      - {name: last_export_time, data_type: timestamp, description: "When Google last added to this figure, in UTC. A late time shows a restatement."}
      - {name: is_provisional, data_type: boolean, description: "Whether the day is so recent that more rows are likely."}
