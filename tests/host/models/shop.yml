version: 2

groups:
  - name: accounting
    owner: {email: accounting@example.com}

sources:
  - name: bq_ledger
    schema: shop_marts
    config:
      meta: {team: platform}
    tables:
      - name: raw_jobs
        identifier: t_raw_orders
        columns:
          - name: order_id
            data_tests:
              - relationships:
                  arguments: {to: "ref('orders')", field: order_id}

models:
  - name: orders
    description: "One row per order. It's \"final\", C:\\new /* as of */ 2026 \U0001F4E6\nSecond line."
    config:
      tags: [daily, money]
      unique_key: [order_id, amount]
      meta: {team: finance, owner: [analyst-1@example.com, {name: on call}], refresh: 24}
    columns:
      - name: order_id
        data_type: int64
        description: The order.
        data_tests: [unique, not_null]
  - name: ledger_jobs
    config: {group: accounting}

exposures:
  - name: revenue
    type: dashboard
    owner: {name: Finance analysts}
    depends_on: ["ref('orders')"]
