version: 2

sources:
  - name: bq_ledger
    description: >-
      The stored tables. dbt never owns them, so no materialization or flag can drop one. They only
      grow, and the runner and the macros both create them from these declarations.
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}_raw"
    tables:
      - name: loads
        description: One row per load and table that took it. A read that failed has an error and no rows.
        columns:
          - {name: load_id, data_type: string, description: "The load."}
          - {name: loaded_at, data_type: timestamp, description: "When the load began, in UTC."}
          - {name: table_name, data_type: string, description: "The stored table that took it."}
          - {name: origin, data_type: string, description: "The file, repository or view that was read."}
          - {name: row_count, data_type: int64, description: "Rows added."}
          - {name: first_date, data_type: date, description: "The earliest data_date among them."}
          - {name: last_date, data_type: date, description: "The latest data_date among them."}
          - {name: project_id, data_type: string, description: "Live reads: the project that was read."}
          - {name: location, data_type: string, description: "Live reads: its location, in lower case."}
          - {name: read_from, data_type: timestamp, description: "Live reads: the start of the period read."}
          - {name: read_to, data_type: timestamp, description: "Live reads: the end of the period read."}
          - {name: resume_from, data_type: timestamp, description: "Live reads: when the oldest unfinished job was created."}
          - {name: error, data_type: string, description: "Live reads: why the source could not be read."}

      - name: versions
        description: >-
          One row per change to a day of a table. The exclusive or of a day's rows is its version,
          so the order in which loads and builds commit does not matter.
        columns:
          - {name: table_name, data_type: string, description: "A stored table or a model."}
          - {name: data_date, data_type: date, description: "The day that changed; null for the whole table."}
          - {name: change, data_type: int64, description: "The bits by which its version changed."}

      - name: settings
        description: One row per time that a stored setting was given a new value. The latest counts.
        columns:
          - {name: setting, data_type: string, description: "`prices`, `teams` or `format`."}
          - {name: value_json, data_type: string, description: "Its value, as JSON."}
          - {name: loaded_at, data_type: timestamp, description: "When it was given, in UTC."}

      - name: alerts_sent
        description: One row per alert and channel that it reached.
        columns:
          - {name: alert_id, data_type: string, description: "The alert, as in ledger_alerts."}
          - {name: channel_hash, data_type: string, description: "A hash of the channel's URL, which itself is a secret."}
          - {name: loaded_at, data_type: timestamp, description: "When it was sent, in UTC."}
