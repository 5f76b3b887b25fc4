"""Bad input is exit 2, names its file and cause, and lands nothing of that file."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from runner import ingest
from runner.errors import Failure
from support.exports import FORMATS, as_csv, landed_jobs
from support.rows import job

GOOD = job("good", query="select 'private'")
ROWS = [GOOD | {"job_id": f"j{n}"} for n in range(5)]


def without(*columns):
    return {key: value for key, value in GOOD.items() if key not in columns}


def with_value(**values):
    return as_csv([GOOD, GOOD | values])


BAD = {
    "prose": ("Dear team,\n", "is not an input"),
    "utf-16 csv": (as_csv(ROWS).decode().encode("utf-16"), "is UTF-16"),
    "utf-16 json": (json.dumps(ROWS).encode("utf-16"), "save it as UTF-8"),
    "empty": ("", "is empty"),
    "no id": (as_csv([without("job_id")]), "no column job_id"),
    "no usage": ([without("total_bytes_billed")], "total_bytes_billed or total_slot_ms with"),
    "no location": ([without("location")], "give it with --location"),
    "no project": (as_csv([without("project_id")]), "give it with --project"),
    "null id": ([GOOD, {"total_bytes_billed": 5}], "a row has no job_id"),
    "no times": (with_value(creation_time="", start_time="", end_time=""), "no creation_time"),
    "rounded": (with_value(total_bytes_billed="1.1E+12"), "billed: `1.1E+12` was rounded"),
    "rounded json": ([GOOD | {"total_bytes_billed": 1.1e12}], "was rounded"),
    "fraction": (with_value(total_slot_ms="1.5"), "total_slot_ms: `1.5` is not a whole"),
    "negative": (FORMATS["parquet"]([GOOD | {"total_slot_ms": -1}]), "`-1` is not a whole"),
    "day or month": (with_value(end_time="01/02/2026 10:00"), "day/month or month/day"),
    "no such day": (with_value(end_time="2026-02-30 10:00:00"), "end_time: `2026-02-30"),
    "boolean": (with_value(cache_hit="maybe"), "cache_hit: `maybe`"),
    "nested": (with_value(error_result="{private"), "error_result is not the JSON"),
    "cut ndjson": (FORMATS["ndjson"](ROWS)[:-30], "truncated"),
    "cut array": (json.dumps(ROWS)[:-1] + ",", "truncated"),
    "cut csv": (as_csv(ROWS)[:-30], "truncated"),
    "cut parquet": (FORMATS["parquet"](ROWS)[:-30], "truncated"),
    "cut gzip": (gzip.compress(as_csv(ROWS))[:-6], "truncated"),
}


def test_each_bad_file_is_named_and_the_good_ones_land(workspace, monkeypatch):
    monkeypatch.setattr(ingest, "MAX_REFUSALS_SHOWN", len(BAD) + 1)
    paths = [workspace.write(name, content).name for name, (content, _) in BAD.items()]
    workspace.write("good", [GOOD])
    said = workspace.run("ingest", "good", *paths, "absent", "good", expect=2).stderr
    causes = dict(line.removeprefix("Error: ").partition(": ")[::2] for line in said.splitlines())
    assert {name: causes[name] for name, (_, why) in BAD.items() if why not in causes[name]} == {}
    assert "cannot be read" in causes["absent"]
    assert "private" not in said
    assert [row["job_id"] for row in landed_jobs(workspace)] == ["good", "good"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_input_past_the_limits_is_refused_under_a_cap(workspace, pytestconfig):
    start = b'{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12", "'
    workspace.write("bomb", gzip.compress(start) + gzip.compress(b"a" * 2**23) * 1000)
    workspace.write("deep", '{"job_id": "a", "total_bytes_billed": ' + "[" * 10**6)
    workspace.write("wide", as_csv([GOOD, GOOD]) + b"a" * 2**25)
    capped = ["sh", "-c", 'ulimit -d 2000000; exec "$@"', "sh", sys.executable]
    done = subprocess.run(
        [*capped, "-m", "runner", "ingest", "bomb", "deep", "wide"],
        cwd=workspace.folder,
        env=os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "bomb: is larger than the limit of 512 MB" in done.stderr
    assert "deep: is nested too deeply" in done.stderr
    assert "wide: has a row above 16 MB" in done.stderr


def test_a_forgotten_option_refuses_just_the_files_that_need_it(workspace):
    for number in range(30):
        workspace.write(f"all/{number}", [GOOD if number == 7 else without("location")])
    said = workspace.run("ingest", "all", expect=2).stderr
    assert said.count("give it with --location") == 20
    assert "and 9 more files" in said
    assert len(landed_jobs(workspace)) == 1


def test_a_file_that_names_its_project_in_its_ids_is_read_after_one_that_names_none(workspace):
    workspace.write("all/1", [without("project_id")])
    workspace.write("all/2", [without("project_id") | {"job_id": "shop:US.full"}])
    said = workspace.run("ingest", "all", expect=2).stderr
    assert said.count("give it with --project") == 1
    assert [(row["project_id"], row["job_id"]) for row in landed_jobs(workspace)] == [
        ("shop", "full")
    ]


def test_a_failing_source_does_not_stop_the_next(workspace, monkeypatch):
    def unreachable(ledger, warehouse):
        raise Failure("the first is unreachable")

    def working(ledger, warehouse):
        with warehouse.load("second") as load:
            return bool(load.append_rows("raw_jobs", [{"job_id": "a"}]))

    monkeypatch.setattr(ingest, "LIVE_SOURCES", [unreachable, working])
    assert "the first is unreachable" in workspace.run("ingest", expect=1).stderr
    assert landed_jobs(workspace) == [{"job_id": "a"}]


def test_with_no_source_the_settings_are_stored(workspace):
    workspace.configure(teams=[{"name": "finance"}])
    assert "found no source" in workspace.run("ingest").stderr
    assert "teams" in {row["setting"] for row in workspace.stored("settings")}
