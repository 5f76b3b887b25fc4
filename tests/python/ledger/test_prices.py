import json

import pytest

from support.rows import SLOT_HOUR, job

JOBS_ONLY = ("--select", "+ledger_jobs", "--exclude-resource-type", "test")


def reserved(job_id, edition, **fields):
    usage = {"reservation_id": "admin:US.r", "edition": edition, "total_slot_ms": 10 * SLOT_HOUR}
    return job(job_id, **usage | fields)


JOBS = [
    job("us"),
    job("us_before", at="2025-12-31T20:00:00Z"),
    job("london", location="europe-west2"),
    job("unlisted", location="mars-north1"),
    reserved("standard", "STANDARD"),
    reserved("enterprise", "ENTERPRISE"),
    reserved("eu", "ENTERPRISE", location="EU"),
    reserved("no_edition", None),
    reserved("london_slots", "ENTERPRISE", location="europe-west2"),
    job("no_script"),
    job("its_copy", parent_job_id="no_script", job_type="COPY", statement_type=None),
]
LIST_PRICES = {
    "us": (6.25, False),
    "us_before": (6.25, False),
    "london": (7.8125, False),
    "unlisted": (6.25, True),
    "standard": (0.4, False),
    "enterprise": (0.6, False),
    "eu": (0.66, False),
    "no_edition": (0.6, True),
    "london_slots": (0.6, True),
    "no_script": (6.25, False),
    "its_copy": (0, False),
}


def costs(workspace):
    rows = workspace.table("jobs")
    return {row["job_id"]: (round(row["cost_usd"], 9), row["is_estimate"]) for row in rows}


def test_overrides_are_stored_until_they_are_cleared(workspace):
    workspace.configure(
        prices=[
            {"location": "US", "from": "2026-01-01", "usd_per_tib": 5.5},
            {"edition": "ENTERPRISE", "usd_per_slot_hour": 0.048},
            {"location": "eu", "usd_per_slot_hour": 0.05},
        ]
    )
    workspace.run("ingest", workspace.write("jobs.ndjson", JOBS))
    (workspace.folder / "ledger.yml").unlink()
    workspace.build(*JOBS_ONLY)
    assert costs(workspace) == LIST_PRICES | {
        "us": (5.5, False),
        "no_script": (5.5, False),
        "unlisted": (5.5, True),
        "enterprise": (0.48, False),
        "eu": (0.5, False),
        "no_edition": (0.48, True),
        "london_slots": (0.48, False),
    }

    workspace.configure(prices=[])
    workspace.build(*JOBS_ONLY)
    assert costs(workspace) == LIST_PRICES


def test_a_dbt_var_is_stored_like_a_setting(workspace):
    workspace.run("ingest", workspace.write("jobs.ndjson", JOBS[:1]))
    given = {"ledger_prices": [{"usd_per_tib": 2}], "ledger_teams": [{"name": "a", "users": ["*"]}]}
    workspace.build(*JOBS_ONLY, "--vars", json.dumps(given))
    workspace.build(*JOBS_ONLY, "--full-refresh")
    assert [(row["cost_usd"], row["team"]) for row in workspace.table("jobs")] == [(2, "a")]

    misspelt = "{ledger_teams: [{name: a, user: [x]}]}"
    refused = workspace.run("build", *JOBS_ONLY, "--vars", misspelt, expect=1)
    assert "ledger_teams.0: unknown key `user`" in refused.stderr
    assert (
        "unknown var `ledger_team`"
        in workspace.run("build", "--vars", "{ledger_team: []}", expect=2).stderr
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("team: []", "unknown key `team` (did you mean `teams`?)"),
        ("teams: [{name: a, users: {x: y}}]", "teams.0.users: Input should be a valid list"),
        ("prices: [{usd_per_tib: cheap}]", "prices.0.usd_per_tib"),
        ("prices: [{location: us}]", "give a rate"),
        ("dataset: a;b", "dataset"),
        ("teams: [", "cannot be read as YAML"),
    ],
)
def test_a_wrong_setting_is_named(workspace, text, message):
    workspace.write("ledger.yml", text)
    assert message in workspace.run("build", expect=2).stderr
