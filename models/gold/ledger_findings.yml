version: 2

models:
  - name: ledger_findings
    description: >-
      One row per thing worth fixing, with the evidence, what to do and what that would save in a
      month of 30 days. docs/findings.md explains each kind.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_findings_key
          arguments:
            columns: [kind, subject, since_date]
            required: 2
    columns:
      - {name: kind, data_type: string, description: "The rule that found it, such as `full_rebuild` or `unusual_day`."}
      - {name: subject, data_type: string, description: "What to fix: a node, an account whose jobs have no node, a query shape, an environment, a team, a reservation or a `project.dataset`."}
      - {name: team, data_type: string, description: "The team that carries most of the spend, or that owns the view; or `unattributed`."}
      - {name: monthly_saving_usd, data_type: float64, description: "What the fix adds to the findings that save more. Overlaps are left out, so this column may be summed."}
      - {name: evidence, data_type: string, description: "What was seen, in sentences with the figures."}
      - {name: action, data_type: string, description: "What to do about it."}
      - {name: saving_type, data_type: string, description: "`cash` lowers the bill. `capacity` frees slots, which lowers it only if the reservation shrinks."}
      - {name: monthly_spend_usd, data_type: float64, description: "The spend that the saving comes from. Findings may share it, so do not sum it."}
      - {name: standalone_saving_usd, data_type: float64, description: "What the fix would save if it were the only one. Do not sum it."}
      - {name: since_date, data_type: date, description: "The day on which pruning was lost, or the unusual day; null for other kinds."}
