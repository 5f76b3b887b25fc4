version: 2

sources:
  - name: bq_ledger
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}_raw"
    tables:
      - name: raw_runs
        description: One row per dbt or Dataform invocation and load.
        config:
          meta: {dated_by: start_time}
        columns:
          - &load_id {name: load_id, data_type: string, description: "The load that brought the row."}
          - &loaded_at {name: loaded_at, data_type: timestamp, description: "When that load began, in UTC."}
          - &run_date {name: data_date, data_type: date, description: "The Pacific day on which the run began."}
          - &tool {name: tool, data_type: string, description: "`dbt` or `dataform`."}
          - &run_id {name: run_id, data_type: string, description: "The bare invocation id."}
          - &environment {name: environment, data_type: string, description: "dbt's target name or Dataform's schema suffix; null when unknown or none."}
          - &project_name {name: project_name, data_type: string, description: "The dbt project, or the Dataform repository's resource name."}
          - {name: status, data_type: string, description: "Dataform's state by name. Null for dbt, whose status follows from its results."}
          - {name: start_time, data_type: timestamp, description: "In UTC."}
          - {name: end_time, data_type: timestamp, description: "In UTC; null until it ends."}
          - {name: command, data_type: string, description: "dbt's sub-command, or the id of Dataform's workflow config."}
          - {name: tool_version, data_type: string, description: "The version of dbt or Dataform core."}
          - {name: compilation_id, data_type: string, description: "The bare id of Dataform's compilation result."}
          - {name: action_count, data_type: int64, description: "Results or actions landed with it; null when they were not read."}

      - name: raw_node_runs
        description: One row per dbt result, Dataform action or row of a task log, and load.
        config:
          meta: {dated_by: run_start_time, cluster_by: [run_id]}
        columns:
          - *load_id
          - *loaded_at
          - *run_date
          - *tool
          - *run_id
          - *environment
          - {name: run_start_time, data_type: timestamp, description: "When the run began, in UTC."}
          - &node_id {name: node_id, data_type: string, description: "dbt's unique_id, Dataform's canonical `project.dataset.name`, or `task:` and a logged task's name."}
          - {name: status, data_type: string, description: "As the tool spells it."}
          - {name: start_time, data_type: timestamp, description: "In UTC; null if it never began."}
          - {name: end_time, data_type: timestamp, description: "In UTC; null until it ends."}
          - {name: duration_seconds, data_type: float64, description: "dbt's execution time; null for Dataform."}
          - {name: row_count, data_type: int64, description: "dbt's rows_affected."}
          - {name: message, data_type: string, description: "dbt's message or Dataform's failure reason, unmasked."}
          - {name: job_id, data_type: string, description: "The bare id of its BigQuery job, or what a logger wrote for it; null for none."}
          - {name: job_project_id, data_type: string, description: "That job's project, where the tool tells."}
          - {name: job_location, data_type: string, description: "That job's location, where the tool tells."}
          - {name: task_index, data_type: int64, description: "A logged task's place in its run."}
          - {name: description, data_type: string, description: "A logged task's description."}
          - {name: logged_at, data_type: timestamp, description: "When a logger wrote the row, in UTC."}

      - name: raw_nodes
        description: >-
          One row per node and manifest or compilation result. An action whose compilation result is
          gone has a row with no kind, which gives only its id and table.
        config:
          meta: {dated_by: described_at}
        columns:
          - *load_id
          - *loaded_at
          - {name: data_date, data_type: date, description: "The Pacific day of described_at."}
          - *tool
          - *node_id
          - *environment
          - *project_name
          - {name: run_id, data_type: string, description: "The dbt invocation that wrote the manifest."}
          - {name: described_at, data_type: timestamp, description: "When the manifest or compilation result was made, in UTC."}
          - {name: node_name, data_type: string, description: "Its short name."}
          - {name: kind, data_type: string, description: "dbt's resource type; for Dataform `model`, `test` (an assertion), `operation`, `source` (a declaration) or the action's own kind."}
          - {name: materialization, data_type: string, description: "`table`, `view`, `incremental`, `materialized_view`, or as dbt spells it."}
          - {name: table_name, data_type: string, description: "The `project.dataset.table` that it builds or declares in this environment; null for none."}
          - {name: description, data_type: string, description: "As its author wrote it."}
          - {name: declared_team, data_type: string, description: "dbt's meta.team or else its group; Dataform's `team` label."}
          - {name: owner, data_type: string, description: "dbt's meta.owner or else its group's; Dataform's `owner` label."}
          - {name: support_channel, data_type: string, description: "The meta key or label of that name."}
          - {name: refresh, data_type: string, description: "The meta key or label of that name."}
          - {name: tags, data_type: string, description: "Joined by commas; null for none."}
          - {name: depends_on, data_type: string, description: "Its parents' node ids, joined by commas; null for none."}
          - {name: tested_node_id, data_type: string, description: "For a test, the node that it guards."}
          - {name: partition_by, data_type: string, description: "Its partition column or expression."}
          - {name: cluster_by, data_type: string, description: "Its clustering columns, joined by commas."}
          - {name: unique_key, data_type: string, description: "Its merge key's columns, joined by commas."}
          - {name: file_path, data_type: string, description: "Its file within its project."}
