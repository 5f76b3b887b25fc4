version: 2

models:
  - name: ledger_dictionary
    description: >-
      One row per table, with no column_name, and one per column of it. It holds what nodes build or
      declare, what the warehouse lists and what recent jobs touched. Reads and costs cover the last
      `consumer_days` days, and stand on the table's row alone.
    data_tests:
      - bq_ledger.ledger_key:
          name: ledger_dictionary_key
          arguments:
            columns: [table_name, column_name]
            required: 1
    columns:
      - {name: table_name, data_type: string, description: "`project.dataset.table`; a node's is that of production."}
      - {name: column_name, data_type: string, description: "The column, a nested one as `a.b`; null on the table's own row."}
      - {name: data_type, data_type: string, description: "The column's type in the warehouse, or else as documented."}
      - {name: description, data_type: string, description: "Of the column, or of the table on its own row: as its author wrote it, or else as the warehouse has it."}
      - {name: team, data_type: string, description: "The team that owns the table, or else the only one that writes it, or `unattributed`."}
      - {name: owner, data_type: string, description: "From the table's `owner` meta key, label or group."}
      - {name: support_channel, data_type: string, description: "Where to ask, from the meta key or label of that name."}
      - {name: refresh, data_type: string, description: "When it is promised to refresh, from the meta key or label of that name."}
      - {name: last_refresh_time, data_type: timestamp, description: "When the last recent job that wrote it ended, in UTC."}
      - {name: written_by, data_type: string, description: "The account that recently wrote it, if there is only one."}
      - {name: table_type, data_type: string, description: "`table`, `view`, `materialized_view`, `external` and so on; null if unknown."}
      - {name: tool, data_type: string, description: "`dbt` or `dataform`, if either builds or declares it."}
      - {name: node_id, data_type: string, description: "The node that builds or declares it."}
      - {name: tags, data_type: string, description: "That node's tags, joined by commas."}
      - {name: file_path, data_type: string, description: "That node's file within its project."}
      - {name: is_gold, data_type: boolean, description: "Whether the settings `gold_tags`, `gold_datasets` or `gold_names` choose it."}
      - {name: is_key, data_type: boolean, description: "Whether the column is part of the table's tested primary key."}
      - {name: reader_count, data_type: int64, description: "The consumers that read the table, or that read or may read the column, leaving out its own node and tests."}
      - {name: reader_teams, data_type: string, description: "Their teams, joined by commas."}
      - {name: read_count, data_type: int64, description: "Their jobs."}
      - {name: last_read_time, data_type: timestamp, description: "When the last of those ended, in UTC."}
      - {name: build_cost_usd, data_type: float64, description: "The cost of the jobs that wrote it, and of its node's other jobs."}
      - {name: read_cost_usd, data_type: float64, description: "Its share of the cost of its readers' jobs."}
