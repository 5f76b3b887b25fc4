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

      - name: raw_tables
        description: One row per table and snapshot of INFORMATION_SCHEMA.TABLES. A dataset's latest snapshot counts.
        config:
          meta: {dated_by: loaded_at}
        columns:
          - *load_id
          - *loaded_at
          - &load_date {name: data_date, data_type: date, description: "The Pacific day of the load."}
          - &catalog {name: table_catalog, data_type: string, description: "The table's project."}
          - &schema {name: table_schema, data_type: string, description: "Its dataset."}
          - &table {name: table_name, data_type: string, description: "Its bare name."}
          - {name: table_type, data_type: string, description: "As in TABLES."}

      - name: raw_table_options
        description: One row per table, option and snapshot of INFORMATION_SCHEMA.TABLE_OPTIONS.
        config:
          meta: {dated_by: loaded_at}
        columns:
          - *load_id
          - *loaded_at
          - *load_date
          - *catalog
          - *schema
          - *table
          - {name: option_name, data_type: string, description: "The models read `description` and `labels`."}
          - {name: option_value, data_type: string, description: "A GoogleSQL literal."}

      - name: raw_column_paths
        description: One row per column or nested field and snapshot of INFORMATION_SCHEMA.COLUMN_FIELD_PATHS.
        config:
          meta: {dated_by: loaded_at}
        columns:
          - *load_id
          - *loaded_at
          - *load_date
          - *catalog
          - *schema
          - *table
          - {name: field_path, data_type: string, description: "The column, a nested one as `a.b`."}
          - {name: data_type, data_type: string, description: "As in COLUMN_FIELD_PATHS."}
          - {name: description, data_type: string, description: "As in COLUMN_FIELD_PATHS."}

      - name: parsed_shapes
        description: >-
          One row per query shape and table that its sample names, as the runner parsed it. A shape
          that names none, or cannot be parsed, has one row with no table.
        config:
          meta: {dated_by: loaded_at, cluster_by: [query_shape]}
        columns:
          - *load_id
          - *loaded_at
          - *load_date
          - {name: query_shape, data_type: string, description: "The shape."}
          - {name: parser_version, data_type: int64, description: "A later parser reads the shape again, and its rows count."}
          - {name: is_understood, data_type: boolean, description: "False if the sample could not be parsed."}
          - {name: written_name, data_type: string, description: "The table as the query names it: one to three parts, perhaps ending in `*`."}
          - {name: column_names, data_type: string, description: "The columns that it names, in lower case, joined by commas."}
          - {name: possible_column_names, data_type: string, description: "Unqualified columns, which belong to this table or another."}
          - {name: selects_all, data_type: boolean, description: "Whether whole rows reach the result, as with `select *`."}
