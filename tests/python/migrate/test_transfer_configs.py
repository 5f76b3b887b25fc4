import json

import pytest
from google.cloud import bigquery_datatransfer_v1 as types

from support.fake_grpc import FakeService

NAME = "projects/123456789012/locations/europe/transferConfigs/65a1-0000"
PARAMS = {
    "query": "select date(sold_at) as day, sold_at from shop.orders",
    "destination_table_name_template": "daily",
    "write_disposition": "WRITE_APPEND",
    "partitioning_field": "day",
}


def config(params=None, **fields):
    """As `bq show --format=json --transfer_config` prints it. The data is synthetic."""
    return {
        "name": NAME,
        "displayName": "Daily sales",
        "dataSourceId": "scheduled_query",
        "datasetRegion": "europe",
        "destinationDatasetId": "reports",
        "schedule": "every day 03:30",
        "nextRunTime": "2026-01-16T07:10:00Z",
        "userId": "-1234567890",
        "params": PARAMS | (params or {}),
    } | fields


def migrate(workspace, saved, *options, expect=0):
    workspace.write("saved.json", json.dumps(saved))
    return workspace.run("migrate", "saved.json", "--project", "shop-prod", *options, expect=expect)


def output(workspace):
    return (workspace.folder / "definitions/output/daily.sqlx").read_text()


def assert_migrated(workspace):
    for line in 'type: "incremental"', 'schema: "reports"', 'partitionBy: "day"', "protected: true":
        assert line in output(workspace)
    assert "defaultLocation: europe" in (workspace.folder / "workflow_settings.yaml").read_text()


@pytest.mark.parametrize("saved", [config(), [config()]])
def test_a_saved_config_gives_the_destination_and_write_mode(workspace, saved):
    migrate(workspace, saved)
    assert_migrated(workspace)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "every day 03:30, in UTC (cron: 30 3 * * *)"),
        ({"schedule": "every 24 hours"}, "(cron: 10 7 * * *)"),
        ({"schedule": "every 6 hours"}, "(cron: 10 1,7,13,19 * * *)"),
        ({"schedule": "every 15 minutes"}, "(cron: 10,25,40,55 * * * *)"),
        ({"schedule": "every mon, friday 09:05"}, "(cron: 5 9 * * 1,5)"),
        ({"schedule": "1,15 of month 00:00"}, "(cron: 0 0 1,15 * *)"),
        ({"schedule": "every 7 hours"}, "every 7 hours, in UTC."),
        ({"schedule": "first sunday of quarter 00:00"}, "quarter 00:00, in UTC."),
        ({"scheduleOptions": {"disableAutoScheduling": True}}, "on demand only"),
        ({"scheduleOptionsV2": {"manualSchedule": {}}}, "on demand only"),
        ({"disabled": True}, "paused"),
    ],
)
def test_reports_the_schedule(workspace, fields, said):
    assert said in migrate(workspace, config(**fields)).stderr


def test_a_partition_column_of_unknown_type_needs_the_option(workspace):
    saved = config({"partitioning_field": "sold_at"})
    assert "TIMESTAMP_TRUNC(sold_at, DAY)" in migrate(workspace, saved, expect=2).stderr
    migrate(workspace, saved, "--partition-by", "DATE(sold_at)")
    assert 'partitionBy: "DATE(sold_at)"' in output(workspace)


def test_a_timestamp_partition_column_is_truncated(workspace):
    migrate(workspace, config({"query": "select current_timestamp() as day"}))
    assert 'partitionBy: "TIMESTAMP_TRUNC(day, DAY)"' in output(workspace)


def test_truncating_one_partition_never_becomes_truncating_the_table(workspace):
    template = 'daily${run_time|"%Y%m%d"}'
    saved = config(
        {"destination_table_name_template": template, "write_disposition": "WRITE_TRUNCATE"}
    )
    assert (
        f"destination template `reports.{template}`" in migrate(workspace, saved, expect=2).stderr
    )
    asked = migrate(workspace, saved, "--destination", "reports.daily", expect=2).stderr
    assert "give --write" in asked


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (config(dataSourceId="google_ads"), "its data source is `google_ads`"),
        ({"rows": 1}, "no params.query"),
        ([config(), config()], "holds 2 transfer configs"),
        (config(nextRunTime="soon"), "is not a transfer config"),
        ("text", "saved.json"),
        (config({"query": "select\n)"}), "the query of saved.json, line 2"),
        (config({"partitioning_field": "", "partitioning_type": "DAY"}), "ingestion time"),
    ],
)
def test_refuses_a_config_by_name(workspace, saved, named):
    assert named in migrate(workspace, saved, expect=2).stderr


class FakeTransfers(FakeService):
    def __init__(self):
        service = "google.cloud.bigquery.datatransfer.v1.DataTransferService"
        super().__init__(service, types, {"GetTransferConfig": types.TransferConfig})

    def GetTransferConfig(self, request):
        found = self._find({NAME: config()}, request.name)
        return types.TransferConfig.serialize(types.TransferConfig.from_json(json.dumps(found)))


@pytest.fixture
def transfers(workspace):
    with FakeTransfers() as fake:
        workspace.configure(transfer_endpoint=fake.endpoint)
        yield fake


def test_fetches_a_config_by_name_through_an_outage(workspace, transfers):
    transfers.fail("GetTransferConfig", "UNAVAILABLE")
    said = workspace.run("migrate", NAME, "--project", "shop-prod").stderr
    assert_migrated(workspace)
    assert "cron: 30 3 * * *" in said
    assert [request.name for request in transfers.requests["GetTransferConfig"]] == [NAME, NAME]


def test_takes_the_project_from_the_name_unless_it_is_a_number(workspace, transfers):
    assert "--project" in workspace.run("migrate", NAME, expect=2).stderr
    workspace.write("saved.json", config(name=NAME.replace("123456789012", "shop-prod")))
    workspace.run("migrate", "saved.json")
    assert 'database: "shop-prod"' in output(workspace)


def test_explains_a_missing_config_and_a_missing_permission(workspace, transfers):
    assert "bq ls --transfer_config" in workspace.run("migrate", NAME + "1", expect=2).stderr
    transfers.fail("GetTransferConfig", "PERMISSION_DENIED")
    assert "bigquery.transfers.get" in workspace.run("migrate", NAME, expect=1).stderr
