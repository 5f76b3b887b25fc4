"""One job, however it was saved, lands as the same row."""

import gzip
import json
from datetime import datetime

from support.exports import FORMATS, as_csv, landed_jobs
from support.rows import TIB, job, table

QUERY = "select 'é', \"a;b\"\nfrom t "
JOB = job(
    "a",
    labels={"team": "fin", "flag": ""},
    reads=["p.d.t", "p.d.u", "p.d.t"],
    writes="p.d.out",
    error="It failed",
    shape="abc",
    query=QUERY,
    dml_statistics={"inserted_row_count": 3},
    job_stages=[
        {"name": "S00: Output", "records_written": 9},
        {"name": "S01: Output", "records_written": 7},
        {"name": "S02: Sort", "records_written": 8},
    ],
)
NOON = datetime.fromisoformat("2026-01-15 20:00")
LANDED = {
    "project_id": "shop",
    "location": "us",
    "job_id": "a",
    "creation_time": NOON,
    "start_time": NOON,
    "end_time": NOON.replace(minute=1),
    "state": "DONE",
    "job_type": "QUERY",
    "statement_type": "SELECT",
    "user_email": "etl@example.com",
    "cache_hit": False,
    "total_bytes_processed": TIB,
    "total_bytes_billed": TIB,
    "total_slot_ms": 3_600_000,
    "labels": "team=fin\nflag=",
    "referenced_tables": "p.d.t,p.d.u",
    "destination_table": "p.d.out",
    "inserted_row_count": 3,
    "output_row_count": 7,
    "error_reason": "invalidQuery",
    "error_message": "It failed",
    "query_hash": "abc",
    "query": QUERY,
}
NESTED = [key for key, value in JOB.items() if isinstance(value, dict | list)]
NARROW = {"job_id": "n", "creation_time": "2026-01-15 20:00:00", "total_bytes_billed": 5}
WHERE = ("--project", "shop", "--location", "US")


def ingest_each(workspace, contents, *options):
    paths = [workspace.write(f"file {place}", content) for place, content in enumerate(contents)]
    workspace.run("ingest", *paths, *options)
    return landed_jobs(workspace)


def test_every_format_plain_and_gzipped(workspace):
    plain = [save([JOB]) for save in FORMATS.values()]
    assert ingest_each(workspace, [*plain, *map(gzip.compress, plain)]) == [LANDED] * 8


def test_many_small_files_keep_their_order_and_only_the_cut_one_is_refused(workspace):
    for number in range(50):
        line = json.dumps(JOB | {"total_slot_ms": number}) + "\n"
        workspace.write(f"all/{number:02}", line + line[:-9] if number == 49 else line)
    assert "49: is truncated" in workspace.run("ingest", "all", expect=2).stderr
    assert landed_jobs(workspace) == [LANDED | {"total_slot_ms": number} for number in range(49)]


def test_files_as_people_save_them(workspace):
    upper = {key.upper(): value for key, value in JOB.items()} | {"PROJECT_ID": "SHOP"}
    spaced = {key.replace("_", " ").title(): value for key, value in JOB.items()}
    blank = b"," * (len(JOB) - 1) + b"\r\n"
    saved = [
        b"\xef\xbb\xbf" + as_csv([upper], delimiter=";"),
        as_csv([spaced], delimiter="\t", lineterminator="\n"),
        b"Jobs, January\r\n\r\n" + as_csv([JOB]) + blank + b"\r\n",
        b"\xef\xbb\xbf" + json.dumps(upper).encode() + b"\r\n\r\n",
    ]
    assert ingest_each(workspace, saved) == [LANDED] * 4


def test_nested_columns_as_text_or_flattened(workspace):
    as_text = JOB | {key: json.dumps(JOB[key]) for key in NESTED}
    wrapped = JOB | {key: {key: JOB[key]} for key in NESTED}
    flat = {key: value for key, value in JOB.items() if key not in NESTED} | {
        "labels": {"team": "fin", "flag": ""},
        "referenced_tables": "p.d.t, p:d.u",
        "destination_table": "p:d.out",
        "error_result.reason": "invalidQuery",
        "error_result_message": "It failed",
        "query_info.query_hashes.normalized_literals": "abc",
        "dml_statistics_inserted_row_count": "3",
        "job_stages": JOB["job_stages"],
    }
    saved = [[as_text], FORMATS["parquet"]([as_text]), as_csv([wrapped]), as_csv([flat]), [flat]]
    assert ingest_each(workspace, saved) == [LANDED] * 5


def test_spellings_of_times_and_numbers(workspace):
    times = [
        "2026-01-15 20:00:00.000000 UTC",
        "2026-01-15T21:30:00+01:30",
        "2026-01-15 12:00:00 -0800",
        "2026/01/15 20:00",
        "1/15/2026 8:00:00 PM",
        "15/01/26 20:00",
        "15.01.2026 20:00:00",
        "Jan 15, 2026, 8:00:00 PM UTC",
        "1768507200",
        "1768507200000.0",
        "1.7685072E9",
        "46037.8333333333",
    ]
    numbers = ["1,099,511,627,776", "1.099.511.627.776", " 1 099 511 627 776", f"{TIB}.0"]
    rows = [NARROW | {"creation_time": time, "total_bytes_billed": TIB} for time in times]
    rows += [NARROW | {"total_bytes_billed": number} for number in [*numbers, "1.099511627776E+12"]]
    landed = ingest_each(workspace, [as_csv(rows)], *WHERE)
    assert [(r["creation_time"], r["total_bytes_billed"]) for r in landed] == [(NOON, TIB)] * 17


def test_columns_that_first_appear_late_are_read(workspace):
    early = [{"job_id": f"a{n}", "creation_time": "2026-01-15 20:00:00"} for n in range(3000)]
    late = NARROW | {"error_result": {"reason": "stopped"}, "reservation_id": "p:US.r"}
    last = ingest_each(workspace, [[*early, late]], *WHERE)[-1]
    assert last["total_bytes_billed"] == 5
    assert (last["error_reason"], last["reservation_id"]) == ("stopped", "p:US.r")


def test_a_narrow_export_lands_nulls_and_says_what_it_costs(workspace):
    workspace.write("a", [NARROW | {"user_email": "", "labels": [], "referenced_tables": []}])
    workspace.write("b", [NARROW | {"total_bytes_billed": None, "statement_type": "SELECT"}])
    said = workspace.run("ingest", "a", "b", *WHERE).stderr
    first, second = landed_jobs(workspace)
    assert first == NARROW | {"creation_time": NOON, "project_id": "shop", "location": "us"}
    assert second["job_type"] == "QUERY"
    assert "a: with no statement_type or parent_job_id, scripts count twice" in said
    assert "Landed 2 jobs from 2 files." in said


def test_paths_stay_text_and_later_arguments_are_later_loads(workspace):
    names = ["z*.json", "it's [a]?.json", "location=eu/b.json"]
    for place, name in enumerate([*names, "zz.json"]):
        workspace.write(name, [job("a", total_bytes_billed=place)])
    workspace.run("ingest", *names)
    landed = [(row["total_bytes_billed"], row["location"]) for row in landed_jobs(workspace)]
    assert landed == [(0, "us"), (1, "us"), (2, "us")]
    assert len({row["loaded_at"] for row in workspace.stored("raw_jobs")}) == 3


def test_rest_jobs_in_every_wrapping(workspace):
    minimal = {
        "jobReference": {"projectId": "shop", "location": "EU", "jobId": "r"},
        "state": "DONE",
        "statistics": {"creationTime": 1768507200000.0, "load": {}},
    }
    read = {key.replace("_i", "I"): value for key, value in table("p.d.t").items()}
    full = minimal | {
        "configuration": {"labels": {"team": "fin"}, "query": {"query": "select 1"}},
        "statistics": {
            "creationTime": "1768507200000",
            "query": {"totalBytesBilled": "10", "referencedTables": [read]},
        },
    }
    page = {"kind": "bigquery#jobList", "jobs": [full]}
    saved = [json.dumps(full, indent=2), json.dumps([full]), [full], page, json.dumps([page])]
    *queries, load = ingest_each(workspace, [*saved, {"kind": "bigquery#jobList"}, minimal])
    shared = {"project_id": "shop", "location": "eu", "job_id": "r", "state": "DONE"}
    assert load == shared | {"creation_time": NOON, "job_type": "LOAD"}
    details = {"labels": "team=fin", "referenced_tables": "p.d.t", "total_bytes_billed": 10}
    assert queries == [load | details | {"job_type": "QUERY", "query": "select 1"}] * 5
