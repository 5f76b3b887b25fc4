version: 2

models:
  - name: ledger_int_commitments
    description: One row per commitment and period in which it stayed the same.
  - name: ledger_int_reservation_hours
    description: One row per reservation and hour of its timeline, with what Google bills for it.
  - name: ledger_int_reservation_jobs
    description: One row per day, reservation and team, with its jobs' slot time inside and outside the timeline.
  - name: ledger_int_capacity_shares
    description: One row per team's share of a reservation's day, after borrowing is settled.
  - name: ledger_int_table_owners
    description: One row per table that a node builds or declares, with that node and its team.
  - name: ledger_int_table_sizes
    description: One row per table and snapshot, with its billable size under both billing models.
  - name: ledger_int_dataset_days
    description: One row per day and dataset, with its billing model, team, rates and latest snapshot.
  - name: ledger_int_storage_days
    description: One row per day, dataset, node and team, so that no summary need read every table's days.
  - name: ledger_int_export_rows
    description: One row per row of the Cloud Billing export, however often it was loaded.
  - name: ledger_int_export_days
    description: One row per day, invoice month, project, location and SKU, with its kind of charge.
  - name: ledger_int_chargeback_lines
    description: One row per month, currency, team and line, before rounding.
