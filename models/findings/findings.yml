version: 2

# Each model in rules/ gives one row per finding of its kind: its subject, the scope of the spend that it
# comes from, saving_usd, since_date, evidence and action. docs/findings.md describes them.
models:
  - name: ledger_int_work_days
    description: One row per day of the history and work, which is a node or an account in one environment.
  - name: ledger_int_works
    description: One row per work that ran in the window, with its monthly cost and whether it is production's.
  - name: ledger_int_work_shapes
    description: One row per work, query shape, team, location and pricing model with paid jobs in the window.
  - name: ledger_int_main_days
    description: One row per day of each production work that still runs and costs enough to look at.
  - name: ledger_int_trends
    description: One row per work, with its last week beside the older half of its history.
  - name: ledger_int_watched_tables
    description: One row per work that builds one table, over the days on which every reader would have been seen.
  - name: ledger_int_shapes
    description: One row per query shape that still runs.
  - name: ledger_int_view_shapes
    description: One row per view and query shape that names it, with the view's share of that shape's cost.
  - name: ledger_int_ci_nodes
    description: One row per CI environment and node that costs more there than in production.
  - name: ledger_int_pricing_choices
    description: One row per work and pricing model where the other model would be much cheaper.
  - name: ledger_int_recent_reservations
    description: One row per reservation, over the window's days on which its jobs were read.
  - name: ledger_int_recent_datasets
    description: One row per dataset, with a month's cost under its storage billing model and under the other.
  - name: ledger_int_finding_scopes
    description: One row per scope, subject and piece of spend that a finding on that subject draws on.
