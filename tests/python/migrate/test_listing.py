import json

from support.rows import TIB, job


def scheduled(number, table, **fields):
    return job(f"scheduled_query_{number}", writes=table, **fields)


def test_lists_scheduled_queries_dearest_first(workspace):
    jobs = [
        scheduled(1, "shop.reports.daily"),
        scheduled(2, "shop.reports.daily", at="2026-01-16T20:00:00Z"),
        scheduled(3, "shop.reports.weekly", total_bytes_billed=4 * TIB),
        scheduled(4, None),
        job("by_hand", writes="shop.reports.daily"),
    ]
    workspace.configure(as_of="2026-01-20T00:00:00Z")
    workspace.run("ingest", workspace.write("jobs.ndjson", jobs))
    workspace.run("build", "--select", "+ledger_daily_cost", "--exclude-resource-type", "test")

    listed = json.loads(workspace.run("migrate", "--format", "json").stdout)
    columns = "destination", "last_run", "job_count", "cost_usd"
    assert [tuple(row[column] for column in columns) for row in listed] == [
        ("shop.reports.weekly", "2026-01-15", 1, 25.0),
        ("shop.reports.daily", "2026-01-16", 2, 12.5),
        (None, "2026-01-15", 1, 6.25),
    ]


def test_an_option_without_a_query_is_a_usage_error(workspace):
    said = workspace.run("migrate", "--write", "append", expect=2).stderr
    assert "name the SQL file" in said
