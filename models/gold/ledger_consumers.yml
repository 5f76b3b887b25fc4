version: 2

models:
  - name: ledger_consumers
    description: >-
      One row per table or view, consumer and way of reading it, over the last `consumer_days`
      days. A consumer is an account, acting for a team, tool and node.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_consumers_key
          arguments:
            columns: [table_name, read_path, team, tool, node_id, user_email]
            required: 4
    columns:
      - {name: table_name, data_type: string, description: "The `project.dataset.table` read. It ends in `*` where JOBS lists a wildcard and not its shards."}
      - {name: consumer, data_type: string, description: "The node or dashboard, or else the account."}
      - {name: consumer_kind, data_type: string, description: "`person`, `service`, `dashboard`, `node`, `test` or `unattributed`."}
      - {name: team, data_type: string, description: "The consumer's team, or `unattributed`."}
      - {name: read_path, data_type: string, description: "`direct` if the query names the table, `through_view` if it reached it through a view or table function, or `unknown`."}
      - {name: read_count, data_type: int64, description: "The jobs that read it. A cache hit reads nothing."}
      - {name: last_read_time, data_type: timestamp, description: "When the last of them ended, in UTC."}
      - {name: tool, data_type: string, description: '{{ doc("ledger_tool") }}'}
      - {name: node_id, data_type: string, description: '{{ doc("ledger_node_id") }}'}
      - {name: user_email, data_type: string, description: '{{ doc("ledger_user_email") }}'}
      - {name: is_own_read, data_type: boolean, description: "Whether the consumer is the node that builds the table, or one of its tests."}
      - {name: column_names, data_type: string, description: "The table's columns that its queries name, in lower case, joined by commas."}
      - {name: possible_column_names, data_type: string, description: "Unqualified columns in its queries, which belong to this table or to another that they read."}
      - {name: may_read_any_column, data_type: boolean, description: "True for `select *`, a read through a view, and a query that is not parsed."}
      - {name: cost_usd, data_type: float64, description: "The table's equal share of those jobs' cost, as in ledger_table_reads. A view's share goes to the tables behind it."}
      - {name: job_cost_usd, data_type: float64, description: "The whole cost of those jobs, for views too. Sum it within one table only: a job counts for each that it read."}
