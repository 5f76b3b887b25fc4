"""Turn a scheduled query into Dataform or dbt code that means the same."""
