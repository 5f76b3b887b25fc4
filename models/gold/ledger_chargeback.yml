version: 2

models:
  - name: ledger_chargeback
    description: >-
      One row per month, team, line and currency, in whole cents. A month sums exactly to BigQuery's
      part of its invoice or, with no export, to the ledger's estimate.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_chargeback_key
          arguments:
            columns: [month, team, line, currency]
    columns:
      - {name: month, data_type: date, description: "The first day of the invoice month."}
      - {name: team, data_type: string, description: '{{ doc("ledger_team") }}'}
      - {name: line, data_type: string, description: "`on_demand`, `capacity_used`, `capacity_idle`, `storage`, `other`, `credits` or `unexplained`."}
      - {name: amount_usd, data_type: float64, description: "In US dollars, in whole cents."}
      - {name: currency, data_type: string, description: "The invoice's currency; USD for an estimate."}
      - {name: amount, data_type: float64, description: "In that currency, in its smallest unit."}
      - {name: basis, data_type: string, description: "`invoice` where the Cloud Billing export has the month, or else `estimate`."}
      - {name: is_provisional, data_type: boolean, description: "Whether the month is open or has just closed, or the export lacks its first or last day."}
      - {name: amount_minor_units, data_type: int64, description: "The amount as a count of that unit, for sums with no trace of floating point."}
