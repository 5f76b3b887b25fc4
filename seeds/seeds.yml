version: 2

seeds:
  - name: ledger_list_prices
    description: One row per charge, location and day on which its list price changed.
    config:
      enabled: "{{ var('ledger_build_target', none) in [none, target.name] }}"
      column_types: {valid_from: date, is_estimate: boolean}
    columns:
      - name: charge
        description: >-
          `on_demand`, per TiB billed. An edition, per slot-hour paid as you go, or with `_1_YEAR` or
          `_3_YEARS` under a commitment. A class of storage, such as `active_logical`, per GiB-month.
      - name: valid_from
        description: The first Pacific day of the price. 1970-01-01 stands for as far back as is known.
      - name: is_estimate
        description: True where the rate is derived, and was not seen in a published list.
      - name: source
        description: |
          Where the rate was read:
          - `google`: cloud.google.com/bigquery/pricing, and the example on the page of TABLE_STORAGE.
          - `benchbox`: benchbox 0.4.2's capture of that page, dated 2026-09-18.
          - `adswerve`: adswerve.com/blog/bigquery-editions-and-recent-billing-announcements.
          - `sam-pitcher`: github.com/sam-pitcher/bq_cost_optimization_assessment, October 2023.
          - `deepaksood619`: github.com/deepaksood619/deepaksood619.github.io, its BigQuery pricing page.
          - `doit`: github.com/doitintl/bigquery-optimization-queries, its storage model queries.
          - `derived`: today's on-demand rate less the 25% rise of 2023-07-05, or the location's
            Enterprise rate times the ratio between editions in the US, less 20% or 40% for a commitment.
