version: 2

sources:
  - name: bq_ledger
    schema: "{{ var('ledger_dataset', none) or target.schema ~ '_ledger' }}_raw"
    tables:
      - name: raw_jobs
        description: One row per job and load, as it arrived. The only table that holds query text whole.
        config:
          meta: {dated_by: loaded_at, cluster_by: [load_id]}
        columns:
          - &load_id {name: load_id, data_type: string, description: "The load that brought the row."}
          - &loaded_at {name: loaded_at, data_type: timestamp, description: "When that load began, in UTC, plus a microsecond for each earlier file in it."}
          - {name: data_date, data_type: date, description: "The Pacific day of the load."}
          - &project_id {name: project_id, data_type: string, description: "The project that ran the job."}
          - &location {name: location, data_type: string, description: "Where it ran."}
          - &job_id {name: job_id, data_type: string, description: "Its bare id."}
          - &parent_job_id {name: parent_job_id, data_type: string, description: "The script it is part of."}
          - &creation_time {name: creation_time, data_type: timestamp, description: "As in JOBS, in UTC."}
          - &start_time {name: start_time, data_type: timestamp, description: "As in JOBS, in UTC."}
          - &end_time {name: end_time, data_type: timestamp, description: "As in JOBS, in UTC."}
          - &state {name: state, data_type: string, description: "As in JOBS."}
          - &job_type {name: job_type, data_type: string, description: "As in JOBS."}
          - &statement_type {name: statement_type, data_type: string, description: "As in JOBS."}
          - &user_email {name: user_email, data_type: string, description: "As in JOBS."}
          - &cache_hit {name: cache_hit, data_type: boolean, description: "As in JOBS."}
          - &bytes_processed {name: total_bytes_processed, data_type: int64, description: "As in JOBS."}
          - &bytes_billed {name: total_bytes_billed, data_type: int64, description: "As in JOBS."}
          - &slot_ms {name: total_slot_ms, data_type: int64, description: "As in JOBS."}
          - &reservation_id {name: reservation_id, data_type: string, description: "As in JOBS."}
          - &edition {name: edition, data_type: string, description: "As in JOBS."}
          - &transaction_id {name: transaction_id, data_type: string, description: "As in JOBS."}
          - &labels {name: labels, data_type: string, description: "One `key=value` per line; null for none."}
          - &referenced_tables {name: referenced_tables, data_type: string, description: "Each `project.dataset.table` once, joined by commas; null for none."}
          - &destination_table {name: destination_table, data_type: string, description: "`project.dataset.table`."}
          - &inserted {name: inserted_row_count, data_type: int64, description: "From dml_statistics."}
          - &updated {name: updated_row_count, data_type: int64, description: "From dml_statistics."}
          - &deleted {name: deleted_row_count, data_type: int64, description: "From dml_statistics."}
          - &output_rows {name: output_row_count, data_type: int64, description: "Records written by the last stage whose name ends in Output."}
          - &error_reason {name: error_reason, data_type: string, description: "From error_result."}
          - {name: error_message, data_type: string, description: "From error_result."}
          - {name: query_hash, data_type: string, description: "query_info.query_hashes.normalized_literals."}
          - {name: query, data_type: string, description: "As in JOBS."}

      - name: job_history
        description: >-
          One row per sighting of a job, kept for ever: usage and marks, with no money and no query text.
        config:
          meta: {cluster_by: [project_id, job_id]}
        columns:
          - *load_id
          - *loaded_at
          - {name: data_date, data_type: date, description: "A Pacific day at most two days before the job's billing date, normally that of its creation."}
          - {name: billing_date, data_type: date, description: "The job's billing date, by this sighting."}
          - *project_id
          - *location
          - *job_id
          - *parent_job_id
          - *creation_time
          - *start_time
          - *end_time
          - *state
          - *job_type
          - *statement_type
          - *user_email
          - *cache_hit
          - *bytes_processed
          - *bytes_billed
          - *slot_ms
          - *reservation_id
          - *edition
          - *transaction_id
          - *labels
          - *referenced_tables
          - *destination_table
          - *inserted
          - *updated
          - *deleted
          - *output_rows
          - *error_reason
          - {name: error_message, data_type: string, description: "From error_result, with quoted values masked."}
          - {name: has_query, data_type: boolean, description: "Whether this sighting came with its query text."}
          - {name: query_hash, data_type: string, description: "Google's hash of the query without its literals."}
          - {name: text_hash, data_type: string, description: "Our own such hash, where Google's is missing and the job may carry a cost."}
          - {name: label_node, data_type: string, description: "The node that dbt's or Dataform's labels name, as they spell it."}
          - {name: comment_tool, data_type: string, description: "The tool that signed the query's first or last comment."}
          - {name: comment_node_id, data_type: string, description: "The node or dashboard that the comment names."}
          - {name: comment_run_id, data_type: string, description: "The run that the comment names."}
          - {name: comment_environment, data_type: string, description: "The dbt target that the comment names."}
          - {name: comment_version, data_type: string, description: "The dbt version that the comment names."}

      - name: query_samples
        description: The earliest known text of each query shape in each month, masked. A later load may add an earlier one.
        config:
          meta: {cluster_by: [query_shape]}
        columns:
          - *load_id
          - *loaded_at
          - {name: data_date, data_type: date, description: "The sampled job's day in job_history."}
          - {name: query_shape, data_type: string, description: "The shape."}
          - {name: sample_order, data_type: string, description: "The sampled job's day and identity; the least wins."}
          - {name: sample_query, data_type: string, description: "The whole text, with `?` for each literal and no comments."}
