version: 2

models:
  - name: ledger_int_node_columns
    description: One row per documented or key column of a node, from its latest production metadata.
  - name: ledger_int_warehouse_columns
    description: One row per column or nested field in the warehouse's latest snapshot.
  - name: ledger_int_known_tables
    description: One row per table that a current node builds or declares, or that the warehouse lists.
  - name: ledger_int_query_readers
    description: One row per recent query and reader.
  - name: ledger_int_table_uses
    description: One row per recent query, reader and table, with the columns used. `check contracts` reads it.
  - name: ledger_int_table_facts
    description: One row per table, with what nodes, the warehouse and recent jobs say of it.
