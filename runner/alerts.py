"""`alert`: deliver the rows of ledger_alerts, and remember which channel has had which."""

import hashlib
import os
from collections import defaultdict
from typing import Any

import pyarrow as pa

from runner.console import note, warn
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.output import print_rows
from runner.warehouses.base import Warehouse

DEFAULT_CHANNEL = "default"
_LINES_PER_MESSAGE = 30

Alert = dict[str, Any]


def print_alerts(ledger: Ledger, output_format: str) -> None:
    with ledger.reading() as warehouse:
        alerts = _alerts(warehouse)
        unsent = _unsent(ledger, warehouse, alerts.to_pylist())
    waiting = {alert["alert_id"] for batch in unsent.values() for alert in batch}
    is_waiting = pa.array(
        [found in waiting for found in alerts["alert_id"].to_pylist()], pa.bool_()
    )
    shown = alerts.filter(is_waiting)
    print_rows(
        shown.drop(["alert_id", "subject"]) if output_format == "table" else shown, output_format
    )
    note(f"{len(waiting):,} new. Nothing was sent.")


def send_alerts(ledger: Ledger) -> None:
    failed_teams = []
    with ledger.writing() as warehouse:
        unsent = _unsent(ledger, warehouse, _alerts(warehouse).to_pylist())
        notifiers = {key: _notifier(*key) for key in unsent if key[1]}
        for (team, url), alerts in unsent.items():
            if not url:
                warn(f"{team} has {len(alerts):,} alerts and no channel: add one under `channels`")
            elif _deliver(notifiers[team, url], team, alerts):
                sent = [{"alert_id": a["alert_id"], "channel_hash": _hash(url)} for a in alerts]
                with warehouse.load("alert") as load:
                    load.append_rows("alerts_sent", sent)
                warehouse.flush()
                note(f"Sent {len(alerts):,} to {team}.")
            else:
                failed_teams.append(team)
    if not unsent:
        note("Nothing new to send.")
    if failed_teams:
        raise Failure(
            f"could not deliver to a channel of {', '.join(failed_teams)}: check its URL. "
            "The next run tries again."
        )


def _alerts(warehouse: Warehouse) -> pa.Table:
    return warehouse.query(
        "select alert_id, team, kind, subject, alert_date, message "
        f"from {warehouse.gold('alerts')} order by team, kind, alert_date desc, alert_id"
    )


def _unsent(
    ledger: Ledger, warehouse: Warehouse, alerts: list[Alert]
) -> dict[tuple[str, str], list[Alert]]:
    """By team and channel URL. A team with no channel has the empty URL."""
    sent = {
        (row["alert_id"], row["channel_hash"])
        for row in warehouse.rows(
            f"select alert_id, channel_hash from {warehouse.stored('alerts_sent')} "
            f"where alert_id in (select alert_id from {warehouse.gold('alerts')})"
        )
    }
    channels = ledger.settings.channels
    unsent = defaultdict(list)
    for alert in alerts:
        urls = channels.get(alert["team"], channels.get(DEFAULT_CHANNEL, ""))
        for url in [urls] if isinstance(urls, str) else dict.fromkeys(urls):
            if (alert["alert_id"], _hash(url)) not in sent:
                unsent[alert["team"], url].append(alert)
    return unsent


def _hash(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()[:16]


def _notifier(team: str, url: str) -> Any:
    from apprise import Apprise

    notifier = Apprise()
    expanded = os.path.expandvars(url)
    # The URL is a secret, so the message does not quote it.
    if "${" in expanded or not notifier.add(expanded):
        raise BadInput(
            f"channels: the one for {team} is not an Apprise URL, or names an unset ${{VARIABLE}}"
        )
    return notifier


def _deliver(notifier: Any, team: str, alerts: list[Alert]) -> bool:
    lines = [f"- {alert['message']}" for alert in alerts[:_LINES_PER_MESSAGE]]
    if more := len(alerts) - len(lines):
        lines.append(f"and {more:,} more: see `bq-ledger show alerts`")
    title = f"BigQuery ledger: {len(alerts):,} new for {team}"
    return bool(notifier.notify(title=title, body="\n".join(lines), body_format="text"))
