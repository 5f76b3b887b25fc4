version: 2

models:
  - name: ledger_nodes
    description: >-
      One row per model, test, action, dashboard or schedule, with what it has cost over the whole
      history. Jobs with no node have the node `unattributed`, once for each tool and team.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_nodes_key
          arguments:
            columns: [tool, node_id, team]
    columns:
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: team, data_type: string, description: "The team that carries most of its cost, or its owning team if it has no jobs."}
      - {name: kind, data_type: string, description: "`model`, `test`, `seed`, `snapshot`, `source`, `operation` and so on, or `unknown`."}
      - {name: materialization, data_type: string, description: "`table`, `view`, `incremental` and so on."}
      - {name: table_name, data_type: string, description: "The `project.dataset.table` that it builds in production."}
      - {name: description, data_type: string, description: "As its author wrote it."}
      - {name: owner, data_type: string, description: "From its `owner` meta key, label or group."}
      - {name: tags, data_type: string, description: "Its tags, joined by commas."}
      - {name: depends_on, data_type: string, description: "Its parents' node ids, joined by commas."}
      - {name: tested_node_id, data_type: string, description: "For a test, the node that it guards."}
      - {name: is_current, data_type: boolean, description: "Whether it is in its project's latest production manifest or compilation; null if it is in none."}
      - {name: first_date, data_type: date, description: "The billing date of its first job."}
      - {name: last_date, data_type: date, description: "The billing date of its last job."}
      - {name: job_count, data_type: int64, description: '{{ doc("ledger_job_count") }}'}
      - {name: read_count, data_type: int64, description: "Jobs that read its table, leaving out its own and its tests'."}
      - {name: last_read_time, data_type: timestamp, description: "When the last of those ended, in UTC."}
      - {name: cost_usd, data_type: float64, description: "The cost of its own jobs. This column sums to the ledger; the three that follow are views of it."}
      - {name: build_cost_usd, data_type: float64, description: "The cost of building it: its own jobs, unless it is a test."}
      - {name: test_cost_usd, data_type: float64, description: "The cost of the tests that guard it."}
      - {name: read_cost_usd, data_type: float64, description: "Its table's share of the cost of other jobs that read it."}
      - {name: storage_cost_usd, data_type: float64, description: "The cost of storing its tables, in every environment. No job carries it, so it is not in cost_usd."}
