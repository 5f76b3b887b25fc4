"""Gold tables made straight from their contracts, for tests of what reads them."""

from functools import cache

import duckdb
import pyarrow as pa
import yaml

from runner.project import PROJECT_DIR


@cache
def contracts():
    """Each gold table's columns and their GoogleSQL types, by its name without the prefix."""
    files = (PROJECT_DIR / "models" / "gold").glob("ledger_*.yml")
    return {
        model["name"].removeprefix("ledger_"): {c["name"]: c["data_type"] for c in model["columns"]}
        for path in files
        for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", [])
    }


def _definition(columns):
    return ", ".join(f"{name} {kind}" for name, kind in columns.items())


def gold_in_duckdb(workspace, tables):
    """`tables` maps names to rows. Any other table is empty, and any other column null."""
    with duckdb.connect(workspace.folder / "ledger.duckdb") as engine:
        engine.execute("create schema main_ledger; create type float64 as double")
        for name, columns in contracts().items():
            relation = f"main_ledger.ledger_{name}"
            engine.execute(f"create table {relation} ({_definition(columns)})")
            if rows := tables.get(name):
                values = {column: [row.get(column) for row in rows] for column in columns}
                engine.from_arrow(pa.table(values)).insert_into(relation)


def gold_in_bigquery(server, tables):
    for name, columns in contracts().items():
        relation = f"{server.project}.analytics_ledger.ledger_{name}"
        server.create_table(relation, _definition(columns), tables.get(name, ()))
