"""`ingest` of each format, against DuckDB copying the same file into a table."""

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import duckdb

from benchmarks.jobs import write_jobs
from benchmarks.measure import Figure, python, runner

FORMATS = {
    "NDJSON": ("jobs.ndjson", "format json"),
    "JSON array": ("jobs.json", "format json, array true"),
    "CSV": ("jobs.csv", "format csv"),
    "gzipped NDJSON": ("jobs.ndjson.gz", "format json, compression gzip"),
}
COPY = """
import sys, duckdb
with duckdb.connect("copy.duckdb", config={"preserve_insertion_order": False}) as engine:
    engine.execute(f"create table jobs as from '{sys.argv[1]}'")
"""


def _convert(source: Path, target: Path, options: str) -> Path:
    """CSV gets its nested columns as JSON text, as TO_JSON_STRING gives them."""
    with duckdb.connect(config={"preserve_insertion_order": False}) as engine:
        engine.execute("set TimeZone = 'UTC'")
        jobs = engine.read_parquet(str(source))
        columns = [
            f"to_json({name}) as {name}"
            if "csv" in options and column_type.id in ("struct", "list")
            else name
            for name, column_type in zip(jobs.columns, jobs.types, strict=True)
        ]
        engine.execute(f"copy (select {', '.join(columns)} from jobs) to '{target}' ({options})")
    return target


def _compare(name: str, path: Path, pattern: str = "") -> Iterator[Figure]:
    scratch = path.parent / "scratch"
    copy = python(scratch, "-c", COPY, path / pattern)
    ingest = runner(scratch, "ingest", path)
    shutil.rmtree(scratch)
    yield Figure(f"Ingest, {name}", ingest.seconds, "s")
    yield Figure(f"Ingest, {name}, to DuckDB's copy", ingest.seconds / copy.seconds, "x", 1.5)
    yield Figure(f"Ingest, {name}, peak memory", ingest.peak_gb, "GB", at_most=2)


def _small_files(source: Path, count: int) -> Iterator[Figure]:
    small = source.parent / "small"
    small.mkdir()
    with source.open() as lines:
        for number in range(count):
            (small / f"{number:05}.ndjson").write_text("".join(islice(lines, 10)))
    yield from _compare(f"{count:,} small files", small, "*.ndjson")
    shutil.rmtree(small)


def run(scale: float, folder: Path) -> Iterator[Figure]:
    folder.mkdir(parents=True, exist_ok=True)
    jobs, count = folder.absolute() / "jobs.parquet", int(1_000_000 * scale)
    write_jobs(jobs, count)
    yield from _compare("Parquet", jobs)
    for name, (file_name, options) in FORMATS.items():
        path = _convert(jobs, jobs.with_name(file_name), options)
        yield from _compare(name, path)
        if name == "NDJSON":
            yield from _small_files(path, int(10_000 * scale))
        path.unlink()
    write_jobs(jobs, count // 10, extra_sql_bytes=20_000)
    yield from _compare("long SQL", jobs)
    write_jobs(jobs, count, extra_labels=40)
    yield from _compare("many labels", jobs)
