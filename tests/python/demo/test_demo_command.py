import json
import re

import pytest

from runner.demo import tour
from runner.demo.billing_export import PROMOTION_USD, UNKNOWN_SKU
from support.workspace import Workspace


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """One demo, run beside a user's own files and over what an earlier demo left."""
    workspace = Workspace(tmp_path_factory.mktemp("demo"))
    for name in ("ledger.yml", "profiles.yml", "ledger.duckdb"):
        workspace.write(name, "{ not to be read")
    for name in (".bq-ledger-demo", "ledger.duckdb", "synthetic/dbt/old.json", "notes.txt"):
        workspace.write(f"bq-ledger-demo/{name}", "left over")
    generated = []
    with pytest.MonkeyPatch.context() as patch:
        generate = tour.generate
        patch.setattr(tour, "generate", lambda *a: generated.append(generate(*a)) or generated[0])
        result = workspace.run("demo", "--jobs", 20_000, "--seed", 5)
    return workspace, Workspace(workspace.folder / "bq-ledger-demo"), result, generated[0]


def test_the_total_is_what_the_generator_metered(finished):
    _, demo, result, generated = finished
    total = sum(day["cost_usd"] or 0 for day in demo.table("daily_cost"))
    assert total == pytest.approx(generated.jobs_usd, abs=0.005)
    assert f"{generated.job_count:,} synthetic jobs cost ${total:,.2f}" in result.stdout


def test_tools_teams_and_planted_nodes_are_recognised(finished):
    _, demo, result, generated = finished
    tools = "dbt dataform scheduled_query looker looker_studio airflow console other"
    teams = "finance product logistics science marketing unattributed"
    days = demo.table("daily_cost")
    assert {day["tool"] for day in days} == set(tools.split())
    assert {day["team"] for day in days} == set(teams.split())
    assert all(name in result.stdout for name in f"{tools} {teams}".split())
    team_of = {node["node_id"]: node["team"] for node in demo.table("nodes")}
    on_nodes = [incident for incident in generated.incidents if incident.subject in team_of]
    assert len(on_nodes) == 11
    assert all(team_of[incident.subject] == incident.team for incident in on_nodes)


def test_a_planted_anomaly_is_an_alert_and_the_planted_cause_comes_first(finished):
    _, demo, _, generated = finished
    [lost] = [incident for incident in generated.incidents if incident.kind == "pruning_lost"]
    alerts = json.loads(demo.run("alert", "--dry-run", "--format", "json").stdout)
    assert ("anomaly", lost.subject, lost.team) in [
        (a["kind"], a["subject"], a["team"]) for a in alerts
    ]
    first = json.loads(demo.run("why", "--format", "json").stdout)["causes"][0]
    assert (first["kind"], first["subject"]) == (generated.cause.kind, generated.cause.subject)


def test_the_reconciliation_explains_the_independent_export(finished):
    _, demo, _, _ = finished
    days = demo.table("reconciliation")
    assert {"on_demand", "capacity", "storage", UNKNOWN_SKU} < {day["charge"] for day in days}
    assert max(abs(day["unexplained_usd"]) + abs(day["not_read_usd"]) for day in days) < 0.001
    assert sum(day["credits_usd"] for day in days) == pytest.approx(-PROMOTION_USD, abs=0.001)
    assert sum(day["hidden_bytes_usd"] for day in days) > 1


def test_the_chargeback_sums_to_each_invoice(finished):
    _, demo, _, _ = finished
    invoices = demo.sql(f"""
        select invoice.month, round(100 * sum(
            cost::decimal(18, 6)
            + coalesce(list_sum([c.amount::decimal(18, 6) for c in credits]), 0)
        ))::int as cents
        from '{demo.folder}/synthetic/bill/billing_export.parquet'
        where service.description != 'Cloud Storage' group by 1 order by 1""")
    assert invoices == demo.sql("""
        select strftime(month, '%Y%m') as month, sum(amount_minor_units)::int as cents
        from main_ledger.ledger_chargeback group by 1 order by 1""")


def test_the_next_commands_work(finished):
    workspace, _, result, _ = finished
    *lines, _ = result.stderr.partition("Try next:")[2].strip().splitlines()
    assert lines
    for line in lines:
        assert workspace.run(*re.sub(r".*?(bq-ledger|-m runner) ", "", line).split()).stdout.strip()


def test_the_demo_ends_with_a_report_marked_as_synthetic(finished):
    _, demo, result, _ = finished
    assert "bq-ledger-demo/ledger-report.html" in result.stderr.splitlines()[-1]
    assert b'"synthetic":true' in (demo.folder / "ledger-report.html").read_bytes()


def test_the_demo_keeps_to_its_folder_and_to_its_own_files(finished):
    workspace, demo, result, _ = finished
    others = [path for path in workspace.folder.iterdir() if path != demo.folder]
    assert [path.read_text() for path in others] == ["{ not to be read"] * 3
    assert (demo.folder / "notes.txt").read_text() == "left over"
    assert (demo.folder / ".gitignore").read_text() == "*\n"
    assert "synthetic" in result.stderr.splitlines()[0]


def test_a_folder_that_the_demo_did_not_make_is_refused(workspace):
    ledger = workspace.write("mine/ledger.duckdb", "real")
    result = workspace.run("demo", "--folder", "mine", expect=2)
    assert "mine holds files that no demo made" in result.stderr
    assert list(ledger.parent.iterdir()) == [ledger]
    assert ledger.read_text() == "real"
