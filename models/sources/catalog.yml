version: 2

sources:
  - name: bq_ledger
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}_raw"
    tables:
      - name: raw_columns
        description: >-
          One row per documented column of a node in raw_nodes, and one per test or constraint on
          its columns. The models decide which checks add up to a tested primary key.
        config:
          meta: {dated_by: described_at}
        columns:
          - &load_id {name: load_id, data_type: string, description: "The load that brought the row."}
          - &loaded_at {name: loaded_at, data_type: timestamp, description: "When that load began, in UTC."}
          - {name: data_date, data_type: date, description: "The Pacific day of described_at."}
          - {name: tool, data_type: string, description: "As in the node's row of raw_nodes."}
          - {name: node_id, data_type: string, description: "The node that has the column; for a test, the node that it guards."}
          - {name: environment, data_type: string, description: "As in the node's row of raw_nodes."}
          - {name: described_at, data_type: timestamp, description: "As in the node's row of raw_nodes."}
          - {name: column_name, data_type: string, description: "The column, a nested one as `a.b`; for a check on several, joined by commas."}
          - {name: data_type, data_type: string, description: "As its author wrote it; null for none and for a check."}
          - {name: description, data_type: string, description: "As its author wrote it; null for none and for a check."}
          - {name: check_name, data_type: string, description: "Null for a documented column. Otherwise dbt's test_metadata.name, `<type>_constraint`, or Dataform's `unique_key`."}
