"""Load jobs: Parquet, as the runner sends it, and CSV, as dbt sends a seed."""

import csv
import io

import pyarrow as pa
import pyarrow.parquet as pq

from support.bigquery import engine
from support.bigquery.catalog import Table
from support.bigquery.errors import BigQueryError, not_found
from support.bigquery.values import kind_of, rest_fields_sql

_ARROW_KINDS = {
    "STRING": lambda type_: type_ in (pa.string(), pa.large_string()),
    "INT64": pa.types.is_integer,
    "FLOAT64": pa.types.is_floating,
    "BOOL": pa.types.is_boolean,
    "DATE": pa.types.is_date,
    # The strict reading: only a time adjusted to UTC is a TIMESTAMP.
    "TIMESTAMP": lambda type_: pa.types.is_timestamp(type_) and type_.tz,
    "DATETIME": pa.types.is_timestamp,
}


def table_name(reference):
    return "{projectId}.{datasetId}.{tableId}".format(**reference)


def run_load(catalog, location, load, content):
    """Returns the number of rows loaded."""
    name = table_name(load["destinationTable"])
    dataset = name.rpartition(".")[0]
    if location and catalog.dataset(dataset)["location"].lower() != location.lower():
        raise not_found("Dataset", f"{dataset} was not found in location {location}")
    catalog.check_access(name)
    if load.get("createDisposition") == "CREATE_NEVER":
        catalog.table(name)
    is_parquet = load.get("sourceFormat") == "PARQUET"
    columns, records = _parquet(content) if is_parquet else _csv(load, content)
    is_new = name not in catalog.tables or load.get("writeDisposition") == "WRITE_TRUNCATE"
    table = Table(name, columns) if is_new else catalog.table(name)
    for column, type_ in columns.items():
        if column not in table.columns:
            raise _mismatch(name, f"Cannot add fields (field: {column})")
        if (old := kind_of(table.columns[column])) != (new := kind_of(type_)):
            raise _mismatch(name, f"Field {column} has changed type from {old} to {new}")
    table = table.appending(engine.to_rows(table.columns, records))
    if is_new:
        catalog.create_table(table)
    else:
        catalog.tables[name] = table
    return len(records)


def _mismatch(name, detail):
    return BigQueryError(f"Provided Schema does not match Table {name}. {detail}", "invalid")


def _parquet(content):
    rows = pq.ParquetFile(pa.BufferReader(content)).read()
    kinds = {
        field.name: next(kind for kind, fits in _ARROW_KINDS.items() if fits(field.type))
        for field in rows.schema
    }
    return {name: engine.type_of(kind) for name, kind in kinds.items()}, rows.to_pylist()


def _csv(load, content):
    columns = engine.columns_of(rest_fields_sql(load["schema"]["fields"]))
    text = io.StringIO(content.decode(), newline="")
    lines = list(csv.reader(text, delimiter=load.get("fieldDelimiter") or ","))
    return columns, [
        {name: value or None for name, value in zip(columns, line, strict=True)}
        for line in lines[int(load.get("skipLeadingRows", 0)) :]
    ]
