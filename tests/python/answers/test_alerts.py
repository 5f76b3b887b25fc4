import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.rows import dbt_job, job, later, result, run_results
from support.workspace import Workspace

AS_OF = "2026-04-11T18:00:00Z"
MESSAGE = "<!channel> {{ x }} Bad int64 value: secret"
TEAMS = [
    {"name": "over", "users": ["over@*"], "monthly_budget_usd": 50},
    {"name": "risky", "users": ["risky@*"], "monthly_budget_usd": 100, "nodes": ["model.*"]},
    {"name": "fine", "users": ["fine@*"], "monthly_budget_usd": 200},
    {"name": "idle", "monthly_budget_usd": 1},
]


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_down = self.path in self.server.down
        if not is_down:
            self.server.received.append((self.path, body["message"]))
        self.send_response(503 if is_down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook():
    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.received, server.down = [], set()
        server.url = f"json://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    """Each of three teams spends 6.25 on each of April's first ten days."""
    workspace = Workspace(tmp_path_factory.mktemp("alerts"))
    workspace.configure(as_of=AS_OF, teams=TEAMS)
    rows = [
        job(f"{team}{day}", at=later(AS_OF, days=-day), user_email=f"{team}@example.com")
        for team in ("over", "risky", "fine")
        for day in range(1, 11)
    ]
    rows.append(dbt_job("old", "model.shop.old", "r0", at=later(AS_OF, days=-9), error="Long ago"))
    at = later(AS_OF, days=-1)
    failed = run_results("r1", [result("model.shop.orders", "error", at=at, message=MESSAGE)], at)
    workspace.run("ingest", workspace.write("j.ndjson", rows), workspace.write("r.json", failed))
    workspace.build("--select", "+ledger_alerts", "--exclude-resource-type", "test")
    return workspace


def test_the_forecast_carries_the_daily_average_to_the_end_of_the_month(ledger):
    budgets = {
        row["team"]: (row["spent_usd"], row["forecast_usd"], row["status"])
        for row in ledger.table("budgets")
    }
    assert budgets == {
        "over": (62.5, 187.5, "over"),
        "risky": (62.5, 187.5, "at_risk"),
        "fine": (62.5, 187.5, "ok"),
        "idle": (0, 0, "ok"),
    }


def test_each_alert_reaches_its_team_once_and_a_failed_delivery_is_tried_again(
    ledger, webhook, monkeypatch
):
    monkeypatch.setenv("TOKEN", "hush")
    channels = {"risky": [f"{webhook.url}/risky", f"{webhook.url}/${{TOKEN}}"]}
    ledger.configure(as_of=AS_OF, channels=channels | {"default": f"{webhook.url}/rest"})
    planned = json.loads(ledger.run("alert", "--dry-run", "--format", "json").stdout)
    assert [(alert["team"], alert["kind"]) for alert in planned] == [
        ("over", "budget"),
        ("risky", "budget"),
        ("risky", "failure"),
    ]
    assert webhook.received == []

    webhook.down.add("/hush")
    assert "hush" not in ledger.run("alert", expect=1).output
    messages = dict(webhook.received)
    assert messages.keys() == {"/rest", "/risky"}
    assert "over is over its budget of $50.00 for 2026-04: $62.50 spent" in messages["/rest"]
    assert "failed in run r1: <!channel> {{ x }} Bad int64 value: ?" in messages["/risky"]

    webhook.down.clear()
    ledger.run("alert")
    assert "Nothing new" in ledger.run("alert").stderr
    assert [path for path, _ in webhook.received] == ["/rest", "/risky", "/hush"]


def test_alerts_wait_for_a_channel_that_works(ledger):
    ledger.configure(as_of=AS_OF)
    assert "over has 1 alerts and no channel" in ledger.run("alert").stderr
    ledger.configure(as_of=AS_OF, channels={"default": "nonsense-hush"})
    refused = ledger.run("alert", expect=2).stderr
    assert "not an Apprise URL" in refused and "hush" not in refused
