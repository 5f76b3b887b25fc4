# A project that installs the package and clashes with it wherever it can. The tests add packages.yml.
name: shop
version: "1.0.0"
profile: shop

flags:
  send_anonymous_usage_stats: false

vars:
  dataset: not_the_ledger
  teams: not a list
  prices: not a list
  as_of: not a date
  build_target: nowhere
  log_runs: false

models:
  shop:
    +materialized: table
