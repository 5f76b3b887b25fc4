"""Exported tables, read by DuckDB straight into a stored table."""
