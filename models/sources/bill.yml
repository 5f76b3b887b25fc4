version: 2

sources:
  - name: bq_ledger
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}_raw"
    tables:
      - name: raw_reservation_minutes
        description: One row per reservation, minute and load, from RESERVATIONS_TIMELINE.
        config:
          meta: {dated_by: period_start}
        columns:
          - &load_id {name: load_id, data_type: string, description: "The load that brought the row."}
          - &loaded_at {name: loaded_at, data_type: timestamp, description: "When that load began, in UTC."}
          - &data_date {name: data_date, data_type: date, description: "The Pacific day that the row tells of."}
          - {name: project_id, data_type: string, description: "The administration project."}
          - &location {name: location, data_type: string, description: "The region or multi-region, in lower case."}
          - {name: reservation_name, data_type: string, description: "Its name within that project and location."}
          - {name: period_start, data_type: timestamp, description: "The start of the minute, in UTC."}
          - &edition {name: edition, data_type: string, description: "As in the view, in upper case."}
          - {name: baseline_slots, data_type: int64, description: "The slots that are always provisioned."}
          - {name: autoscale_slot_seconds, data_type: int64, description: "What autoscaling charged in the minute."}
          - {name: autoscale_current_slots, data_type: int64, description: "Autoscaled slots at one moment of the minute."}
          - {name: is_creation_region, data_type: boolean, description: "False for the standby copy of a failover reservation."}

      - name: raw_commitments
        description: One row per load and change to a commitment, or per commitment in a snapshot.
        config:
          meta: {dated_by: change_timestamp}
        columns:
          - *load_id
          - *loaded_at
          - *data_date
          - {name: project_id, data_type: string, description: "The administration project."}
          - *location
          - {name: commitment_id, data_type: string, description: "Its id within that project and location."}
          - {name: change_timestamp, data_type: timestamp, description: "When it changed, in UTC; null in a snapshot."}
          - {name: action, data_type: string, description: "CREATE, UPDATE or DELETE; null in a snapshot."}
          - {name: state, data_type: string, description: "Only an ACTIVE commitment is charged."}
          - {name: commitment_plan, data_type: string, description: "ANNUAL, THREE_YEAR or a legacy plan."}
          - {name: renewal_plan, data_type: string, description: "The plan that follows, or NONE."}
          - *edition
          - {name: slot_count, data_type: int64, description: "The slots committed."}
          - {name: commitment_start_time, data_type: timestamp, description: "The start of its term, in UTC."}
          - {name: commitment_end_time, data_type: timestamp, description: "The end of its term, in UTC."}

      - name: raw_storage_usage
        description: One row per table, day and load, from TABLE_STORAGE_USAGE_TIMELINE.
        config:
          meta: {dated_by: usage_date}
        columns:
          - *load_id
          - *loaded_at
          - *data_date
          - {name: usage_date, data_type: date, description: "The Pacific day."}
          - {name: project_id, data_type: string, description: "The project that holds the data."}
          - *location
          - &dataset_name {name: dataset_name, data_type: string, description: "`project.dataset`."}
          - &table_name {name: table_name, data_type: string, description: "`project.dataset.table`."}
          - {name: active_logical_mib_seconds, data_type: int64, description: "0 under physical billing."}
          - {name: long_term_logical_mib_seconds, data_type: int64, description: "0 under physical billing."}
          - {name: active_physical_mib_seconds, data_type: int64, description: "0 under logical billing."}
          - {name: long_term_physical_mib_seconds, data_type: int64, description: "0 under logical billing."}

      - name: raw_table_sizes
        description: One row per table and load, from TABLE_STORAGE.
        config:
          meta: {dated_by: snapshot_date}
        columns:
          - *load_id
          - *loaded_at
          - *data_date
          - &snapshot_date {name: snapshot_date, data_type: date, description: "The Pacific day on which the view was read."}
          - {name: project_id, data_type: string, description: "The project that holds the data."}
          - *location
          - *dataset_name
          - *table_name
          - {name: table_type, data_type: string, description: "As in the view."}
          - {name: deleted, data_type: boolean, description: "Whether only time travel and fail-safe still hold it."}
          - {name: active_logical_bytes, data_type: int64, description: "As in the view."}
          - {name: long_term_logical_bytes, data_type: int64, description: "As in the view."}
          - {name: active_physical_bytes, data_type: int64, description: "As in the view: with time travel, without fail-safe."}
          - {name: long_term_physical_bytes, data_type: int64, description: "As in the view."}
          - {name: fail_safe_physical_bytes, data_type: int64, description: "As in the view."}

      - name: raw_billing_models
        description: One row per load and dataset that names its storage billing model, from SCHEMATA_OPTIONS.
        config:
          meta: {dated_by: snapshot_date}
        columns:
          - *load_id
          - *loaded_at
          - *data_date
          - *snapshot_date
          - {name: project_id, data_type: string, description: "The project that holds the dataset."}
          - *dataset_name
          - {name: billing_model, data_type: string, description: "`logical` or `physical`."}

      - name: raw_billing_export
        description: One row per load and row of the Cloud Billing export, for BigQuery's services only.
        config:
          meta: {dated_by: usage_start_time}
        columns:
          - *load_id
          - *loaded_at
          - *data_date
          - {name: export_form, data_type: string, description: "Which identifying columns the export has. Rows compare only within a form."}
          - {name: usage_start_time, data_type: timestamp, description: "When the usage began, in UTC."}
          - {name: export_time, data_type: timestamp, description: "When Google wrote the row, in UTC."}
          - {name: invoice_month, data_type: date, description: "The first day of the month whose invoice holds the row."}
          - {name: project_id, data_type: string, description: "The project that is charged, if any."}
          - *location
          - {name: sku, data_type: string, description: "The SKU's description."}
          - {name: detail, data_type: string, description: "A hash of the row's resource and labels."}
          - {name: cost_type, data_type: string, description: "`regular`, `tax`, `adjustment` or `rounding_error`."}
          - {name: usage_amount, data_type: float64, description: "In pricing units."}
          - {name: pricing_unit, data_type: string, description: "Such as `tebibyte`."}
          - {name: currency, data_type: string, description: "The invoice's currency."}
          - {name: currency_conversion_rate, data_type: float64, description: "Units of that currency to the US dollar."}
          - {name: cost, data_type: float64, description: "In that currency, before credits."}
          - {name: free_tier_credits, data_type: float64, description: "The sum of its FREE_TIER credits: 0 or less."}
          - {name: other_credits, data_type: float64, description: "The sum of its other credits."}
