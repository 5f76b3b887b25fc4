version: 2

models:
  - name: ledger_capacity
    description: >-
      One row per day and reservation: what its slots cost, and how much of that the jobs used.
      Committed slots that no baseline takes up have a row of their own. In each row, billed plus
      borrowed equals used plus idle.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_capacity_key
          arguments:
            columns: [billing_date, reservation_id]
            day_column: billing_date
    columns:
      - {name: billing_date, data_type: date, description: "The Pacific day."}
      - {name: reservation_id, data_type: string, description: "`admin-project:LOCATION.name`, as JOBS spells it."}
      - {name: project_id, data_type: string, description: "The administration project, which pays."}
      - {name: location, data_type: string, description: "The region or multi-region, in lower case."}
      - {name: edition, data_type: string, description: "`STANDARD`, `ENTERPRISE` or `ENTERPRISE_PLUS`."}
      - {name: billed_usd, data_type: float64, description: "Baseline and autoscaled slots at the edition's or the commitment's rate. Time outside the timeline counts at its jobs' cost."}
      - {name: used_usd, data_type: float64, description: "The jobs' slot time on this day, at the rate that was paid for those slots."}
      - {name: idle_usd, data_type: float64, description: "What was paid for and neither used nor lent."}
      - {name: borrowed_usd, data_type: float64, description: "Slots borrowed from sister reservations; negative for the lender. It sums to 0 each day."}
      - {name: billed_slot_hours, data_type: float64, description: "The slot-hours behind billed_usd."}
      - {name: baseline_slot_hours, data_type: float64, description: "The part of them that is baseline."}
      - {name: autoscaled_slot_hours, data_type: float64, description: "The part of them that autoscaling added."}
      - {name: used_slot_hours, data_type: float64, description: "The slot-hours of the jobs that the ledger knows."}
      - {name: timeline_hours, data_type: float64, description: "How much of the day the timeline covers."}
      - {name: is_estimate, data_type: boolean, description: "Whether jobs ran outside the timeline, or a rate or the autoscaled time had to be assumed."}
