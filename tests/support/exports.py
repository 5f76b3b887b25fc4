"""Rows saved in each format that `ingest` reads, and what it stored of them."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {key: json.dumps(v) if isinstance(v, dict | list) else v for key, v in row.items()}
        )
    return text.getvalue().encode()


def as_parquet(rows):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), file)
    return file.getvalue()


FORMATS = {
    "ndjson": lambda rows: "".join(json.dumps(row) + "\n" for row in rows).encode(),
    "array": lambda rows: json.dumps(rows, indent=2).encode(),
    "csv": as_csv,
    "parquet": as_parquet,
}


def landed_jobs(workspace):
    """The filled columns of each stored job, in the order of loading and then of id."""
    rows = workspace.sql(
        "select * exclude (load_id, loaded_at, data_date) "
        "from main_ledger_raw.raw_jobs order by loaded_at, job_id"
    )
    return [{key: value for key, value in row.items() if value is not None} for row in rows]
