"""The runner's BigQuery warehouse, through the real client."""

from contextlib import closing
from datetime import date, datetime

import pytest

from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.profiles import Target
from runner.project import default_settings, stored_tables
from runner.settings import Settings
from runner.warehouses.bigquery_connection import BigQueryConnection
from support.workspace import CASES

RAW = "test-proj.analytics_ledger_raw"
NOON = datetime.fromisoformat("2026-01-15 12:00:00.000001")
UPLOAD = "POST /upload"
QUERY = "POST /bigquery.*/jobs"


def ledger_on(server, settings=None, **profile):
    output = server.output(job_retry_deadline_seconds=1, **profile)
    return Ledger(Settings(**default_settings() | (settings or {})), Target("prod", output))


def land(warehouse, *job_ids):
    with warehouse.load("test") as load:
        load.append_rows("raw_jobs", [{"job_id": id_, "creation_time": NOON} for id_ in job_ids])


def job_ids(server):
    return sorted(row["job_id"] for row in server.rows(f"{RAW}.raw_jobs"))


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("runner.warehouses.bigquery_connection._FIRST_PAUSE", 0.01)


@pytest.fixture
def ledger(bigquery):
    """One whose tables exist already."""
    for table in stored_tables().values():
        columns = ", ".join(f"`{name}` {kind}" for name, kind in table.columns.items())
        rows = [{"setting": "format", "value_json": "1"}] if table.name == "settings" else []
        bigquery.create_table(f"{RAW}.{table.name}", columns, rows)
    return ledger_on(bigquery)


@pytest.fixture
def connection(bigquery):
    with closing(
        BigQueryConnection(bigquery.output(job_retry_deadline_seconds=1), 2**30)
    ) as opened:
        yield opened


def test_tables_are_made_once_and_never_expire(bigquery):
    day = str(86_400_000)
    bigquery.create_dataset(RAW, defaultTableExpirationMs=day, defaultPartitionExpirationMs=day)
    with ledger_on(bigquery).writing():
        pass
    assert [bigquery.table(f"{RAW}.{name}").options for name in stored_tables()] == [{}] * len(
        stored_tables()
    )
    history = bigquery.table(f"{RAW}.job_history")
    assert (history.partition_column, history.cluster_by) == ("data_date", ("project_id", "job_id"))
    assert bigquery.table(f"{RAW}.versions").partition_column is None

    bigquery.query(f"drop table `{RAW}.loads`")
    for expected in [["SELECT", "CREATE_TABLE", "ALTER_TABLE"], ["SELECT"]]:
        bigquery.statements.clear()
        bigquery.requests.clear()
        with ledger_on(bigquery).writing():
            pass
        assert [inner.type for sent in bigquery.statements for inner in sent.inner] == expected
        assert sum(request.endswith("/tables") for request in bigquery.requests) == 1


def test_many_loads_leave_as_one_job_a_table_with_the_bookkeeping_last(bigquery, ledger):
    with ledger.writing() as warehouse:
        for job_id in "abc":
            land(warehouse, job_id)
        with pytest.raises(BadInput), warehouse.load("refused") as load:
            load.append_rows("raw_jobs", [{"job_id": "refused"}])
            raise BadInput("a bad line")
        with warehouse.load("empty") as load:
            load.append_rows("raw_runs", [])
    assert bigquery.loads == [(f"{RAW}.raw_jobs", 3), (f"{RAW}.versions", 3), (f"{RAW}.loads", 4)]
    assert [row["creation_time"] for row in bigquery.rows(f"{RAW}.raw_jobs")] == [NOON] * 3


def test_a_large_scratch_is_sent_early(bigquery, ledger, monkeypatch):
    monkeypatch.setattr("runner.warehouses.bigquery.SHIP_AT_ROWS", 2)
    with ledger.writing() as warehouse:
        for job_id in "abc":
            land(warehouse, job_id)
        assert job_ids(bigquery) == ["a", "b"]
    assert job_ids(bigquery) == ["a", "b", "c"]


def test_a_query_sees_finished_loads_but_not_an_open_one(bigquery, ledger):
    with ledger.writing() as warehouse:
        land(warehouse, "finished")
        warehouse.query(f"select * from {warehouse.stored('raw_runs')}")
        assert not bigquery.loads
        with warehouse.load("open") as load:
            load.append_rows("raw_jobs", [{"job_id": "open"}])
            seen = warehouse.rows(f"select job_id from {warehouse.stored('raw_jobs')}")
    assert seen == [{"job_id": "finished"}]
    assert job_ids(bigquery) == ["finished", "open"]


def test_a_file_too_large_for_one_request_is_uploaded_in_parts(bigquery, ledger, monkeypatch):
    monkeypatch.setattr("google.cloud.bigquery.client._MAX_MULTIPART_SIZE", 0)
    bigquery.fail(503, match="PUT /upload", when="after")
    with ledger.writing() as warehouse:
        land(warehouse, "a")
    assert job_ids(bigquery) == ["a"]


@pytest.mark.parametrize(
    ("status", "reason", "when"),
    [
        (429, None, "before"),
        (403, "rateLimitExceeded", "before"),
        (503, None, "after"),
        (500, None, "in_job"),
    ],
)
def test_a_retried_load_lands_once(bigquery, ledger, status, reason, when):
    bigquery.running_replies = 2
    bigquery.fail(503, match="GET .*/jobs/")
    bigquery.fail(status, times=2, match=UPLOAD, reason=reason, when=when)
    with ledger.writing() as warehouse:
        land(warehouse, "a")
    assert job_ids(bigquery) == ["a"]
    assert len(bigquery.rows(f"{RAW}.loads")) == 1


def test_nothing_follows_a_failed_shipment(bigquery, ledger):
    bigquery.fail(403, match=UPLOAD)
    with pytest.raises(Failure, match="incomplete"), ledger.writing() as warehouse:
        land(warehouse, "a")
        with pytest.raises(Failure, match="dataEditor"):
            warehouse.flush()
    assert not bigquery.loads
    assert not warehouse.connection.folder.exists()


def test_the_wait_for_a_job_ends(bigquery):
    bigquery.running_replies = 10**6
    with (
        ledger_on(bigquery, job_execution_timeout_seconds=1).reading() as warehouse,
        pytest.raises(Failure, match="`job_execution_timeout_seconds`"),
    ):
        warehouse.query("select 1")


def test_a_profile_with_no_location_follows_its_dataset(bigquery, ledger):
    bigquery.catalog.dataset(RAW)["location"] = "asia-east1"
    bigquery.running_replies = 1
    bigquery.fail(503, match=UPLOAD, when="after")
    bigquery.fail(503, match=QUERY, when="after")
    with ledger_on(bigquery, location=None).writing() as warehouse:
        land(warehouse, "a")
    assert job_ids(bigquery) == ["a"]


def test_parameters_and_pages_come_back_whole(bigquery, connection):
    bigquery.page_size = 2
    bigquery.fail(503, match="GET .*/queries/")
    given = {"t": "it's `x` @y", "f": 0.1, "b": True, "d": date(2026, 1, 2), "m": NOON, "z": None}
    sql = f"select n, {', '.join(f'@{name} as {name}' for name in given)} from unnest(@ns) as n"
    rows = connection.query_in(None, None, f"{sql} order by n", ns=[1, 2, 3, 4, 5], **given)
    assert rows.read_all().to_pylist() == [{"n": n, **given} for n in (1, 2, 3, 4, 5)]


def test_an_empty_result_keeps_its_columns(connection):
    rows = connection.query_in(None, None, "select current_timestamp() as moment limit 0")
    assert [(field.name, str(field.type)) for field in rows.schema] == [("moment", "timestamp[us]")]
    assert rows.read_all().num_rows == 0


def test_another_regions_view_is_read_there(bigquery, connection):
    bigquery.add_jobs([{"job_id": "far"}], "shop", "asia-east1")
    bigquery.fail(503, match=QUERY, when="after")
    sql = "select job_id from `shop`.`region-asia-east1`.INFORMATION_SCHEMA.JOBS"
    assert connection.query_in("shop", "asia-east1", sql).read_all().to_pylist() == [
        {"job_id": "far"}
    ]
    assert [(sent.project, sent.location) for sent in bigquery.statements] == [
        ("shop", "asia-east1")
    ]
    bigquery.deny("JOBS")
    with pytest.raises(Failure, match=r"roles/bigquery\.resourceViewer"):
        connection.query_in("shop", "asia-east1", sql)


@pytest.mark.parametrize(
    ("settings", "profile", "cap"),
    [
        ({}, {}, 100 * 2**30),
        ({}, {"maximum_bytes_billed": 2**30}, 2**30),
        ({"max_bytes_billed": 2**29}, {"maximum_bytes_billed": 2**30}, 2**29),
    ],
)
def test_queries_are_labelled_and_capped(bigquery, settings, profile, cap):
    with ledger_on(bigquery, settings, execution_project="payer", **profile).reading() as warehouse:
        warehouse.query("select 1")
    [sent] = bigquery.statements
    assert (sent.labels, sent.maximum_bytes_billed) == ({"bq_ledger": "runner"}, cap)
    assert sent.project == "payer"


def test_a_reader_needs_only_the_gold_dataset(bigquery, ledger):
    bigquery.create_table("test-proj.analytics_ledger.ledger_jobs", "n int64", [{"n": 1}])
    bigquery.deny(RAW)
    with ledger.reading() as warehouse:
        assert warehouse.rows(f"select n from {warehouse.gold('jobs')}") == [{"n": 1}]


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        ({"status": 403, "match": UPLOAD}, "roles/bigquery.dataEditor"),
        ({"status": 403, "match": "GET .*/tables"}, "roles/bigquery.dataViewer"),
        ({"status": 403, "match": QUERY, "message": "No bigquery.jobs.create"}, "jobUser"),
        ({"status": 403, "match": UPLOAD, "reason": "quotaExceeded"}, "quota has refilled"),
        ({"status": 404, "match": UPLOAD}, "`location` in the dbt profile"),
        ({"status": 401, "match": QUERY}, "renew the credentials"),
        ({"status": 503, "match": UPLOAD}, "run again later"),
        ({"status": 400, "match": QUERY, "reason": "bytesBilledLimitExceeded", "when": "in_job"},
         "`max_bytes_billed`"),
    ],
)  # fmt: skip
def test_a_lasting_fault_names_its_fix_and_loses_nothing(bigquery, ledger, workspace, fault, fix):
    bigquery.write_profile(workspace, job_retry_deadline_seconds=1)
    workspace.write("jobs.ndjson", (CASES / "jobs.ndjson").read_text().splitlines()[0])
    bigquery.fail(times=1000, **fault)
    said = workspace.run("ingest", "jobs.ndjson", expect=1).output
    assert fix in said
    assert "Landed" not in said
    assert bigquery.token not in said
    assert not bigquery.loads

    bigquery.clear_faults()
    workspace.run("ingest", "jobs.ndjson")
    assert job_ids(bigquery) == ["one_tib"]


@pytest.mark.parametrize(
    ("profile", "code", "cause"),
    [
        ({"token": ["s3cret"]}, 2, "`token`"),
        ({"method": "password", "token": "s3cret"}, 2, "`method`"),
        ({"method": "service-account", "keyfile": "missing.json"}, 1, "key file"),
        ({"method": "service-account-json", "keyfile_json": {"private_key": "s3cret"}}, 1, "key"),
        ({"token": "s3cret\nmore"}, 1, "credentials"),
    ],
)
def test_a_bad_profile_is_explained_without_its_secrets(
    bigquery, workspace, monkeypatch, profile, code, cause
):
    monkeypatch.setattr(
        "dbt.adapters.bigquery.clients.set_default_credentials",
        lambda: pytest.fail("gcloud's login was started"),
    )
    bigquery.write_profile(workspace, **profile)
    said = workspace.run("show", "jobs", expect=code).output
    assert cause in said
    assert "s3cret" not in said


def test_ingest_lands_the_same_rows_as_on_duckdb(bigquery, workspace):
    def comparable(rows):
        rows = [row | dict.fromkeys(("load_id", "loaded_at", "data_date")) for row in rows]
        return sorted(rows, key=repr)

    workspace.run("ingest", CASES / "jobs.ndjson")
    bigquery.write_profile(workspace, location="europe-west2")
    bigquery.fail(503, match=UPLOAD, when="after")
    workspace.run("ingest", CASES / "jobs.ndjson")
    assert bigquery.catalog.dataset(RAW)["location"] == "europe-west2"
    assert comparable(bigquery.rows(f"{RAW}.raw_jobs")) == comparable(workspace.stored("raw_jobs"))
    assert "one_tib" in job_ids(bigquery)
