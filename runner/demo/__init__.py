"""A synthetic company, written as the files that Google and dbt would give a real one."""
