name: bq_ledger
version: "0.1.0"
require-dbt-version: [">=1.10.0", "<3.0.0"]
profile: bq_ledger

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false
  # A test that compares two models runs only when both are built.
  indirect_selection: buildable

# The one table of defaults: the macros and the runner both read it. See docs/settings.md.
vars:
  ledger_as_of: null
  ledger_dataset: null
  ledger_build_target: null
  ledger_log_runs: null
  ledger_production_environments: [prod, production]
  ledger_prices: null
  ledger_teams: null
  ledger_jobs: null
  ledger_jobs_view: JOBS_BY_PROJECT
  ledger_backfill_days: 30
  ledger_reservations: null
  ledger_billing_export: null
  ledger_billing_export_location: null
  ledger_task_log: null
  ledger_task_log_location: null
  ledger_source_target: null
  ledger_dataform: []
  ledger_dataform_endpoint: null
  ledger_transfer_endpoint: null
  ledger_max_bytes_billed: 107374182400  # 100 GiB
  ledger_test_days: 7
  ledger_alert_days: 7
  ledger_channels: {}
  ledger_consumer_days: 90
  ledger_gold_tags: [gold]
  ledger_gold_datasets: [gold, "*_gold"]
  ledger_gold_names: []
  ledger_gold_name_rule: "[a-z][a-z0-9_]*"
  ledger_findings: {}  # Any of the keys below. See docs/findings.md.
  ledger_findings_defaults:
    window_days: 28
    min_days: 7
    unused_days: 14
    min_saving_usd: 10
    ignore: []
    ci_environments: [ci, "ci_*", "ci-*", "*_ci", "*-ci", "pr_*", "pr-*"]
    fix_saving_share: 0.8
    tuning_saving_share: 0.5
    slot_use_share: 0.6
    rebuild_min_gib: 100
    rebuild_growth_share: 0.05
    pruning_factor: 2.5
    builds_to_reads_factor: 3
    view_reads_to_builds_factor: 5
    guard_cost_ratio: 1
    repeats_a_day: 12
    failure_share: 0.1
    trend_factor: 1.5
    trend_standard_errors: 4
    slower_min_seconds: 60
    long_running_seconds: 1800
    heavy_slot_hours_per_tib: 1000
    heavy_min_slot_hours: 10
    unusual_day_factor: 2
    unusual_day_min_usd: 50
    pricing_factor: 2
    idle_share: 0.5
    storage_saving_share: 0.2

on-run-start: "{{ bq_ledger.place_datasets() }}"
on-run-end: "{{ bq_ledger.log_run(results) }}"

models:
  bq_ledger:
    gold:
      +contract: {enforced: true}
      +persist_docs:
        relation: "{{ (target.type == 'bigquery') | as_bool }}"
        columns: "{{ (target.type == 'bigquery') | as_bool }}"
      +meta:
        owner: bq-ledger maintainers
        support_channel: the bq-ledger issue tracker
        refresh: daily
