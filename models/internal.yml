version: 2

models:
  - name: ledger_stg_setup
    description: A step with no table. It makes the stored tables and stores the given prices and teams.
  - name: ledger_stg_live_jobs
    description: A step with no table. On BigQuery it reads the new part of JOBS into `raw_jobs`.
  - name: ledger_stg_live_sources
    description: A step with no table. On BigQuery it reads the other live sources that are due.
  - name: ledger_stg_tidy
    description: A step with no table. It deletes live query text that history has taken, and compacts `versions`.
  - name: ledger_stg_graph
    description: A step with no table. In a host project it adds the project's nodes to `raw_nodes` when they change.
  - name: ledger_stg_job_log
    description: A step with no table. It adds to `ledger_dbt_job_log` the jobs that the hook could not yet see.
  - name: ledger_stg_job_history
    description: A step with no table. It adds each new load's jobs to `job_history`, without their text.
  - name: ledger_stg_query_samples
    description: A step with no table. It adds one masked text for each new shape and month to `query_samples`.
  - name: ledger_int_live_reads
    description: One row per live source, project, location and period of days that was read or refused.
  - name: ledger_int_rates
    description: One row per location, charge and period, with the rate in force from the list or an override.
  - name: ledger_int_node_sightings
    description: One row per landed description of a node, ranked by how surely it is production's.
  - name: ledger_int_node_catalog
    description: One row per node, with its latest production metadata.
  - name: ledger_int_node_keys
    description: One row per id, label or table by which a job can name a node.
  - name: ledger_int_node_notes
    description: One row per node, with what the task log shows of it and the first day that it affects.
  - name: ledger_int_jobs_merged
    description: One row per job, merged from its sightings.
  - name: ledger_int_jobs_in_scripts
    description: One row per job. A script's children take its labels and marks.
  - name: ledger_int_jobs_marked
    description: One row per job, with the tool, node and run that its labels, comments and id name.
  - name: ledger_int_jobs_attributed
    description: One row per job, with the strongest evidence of its tool, node and run.
  - name: ledger_int_jobs_priced
    description: One row per job, with its pricing model and cost.
  - name: ledger_int_project_days
    description: One row per day, project and location with jobs, small enough to read whole.
  - name: ledger_int_run_days
    description: One row per run and day on which it has a job or a result.
  - name: ledger_int_node_results
    description: One row per node and run with a landed result, merged from its copies.
  - name: ledger_int_task_results
    description: One row per logged task and run, with the cost of its jobs.
  - name: ledger_int_node_run_jobs
    description: One row per node and run with jobs.
  - name: ledger_int_jobless_nodes
    description: One row per day and node that had a result but no job.
