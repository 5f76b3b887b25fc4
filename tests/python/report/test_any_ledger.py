"""The report of ledgers at the edges: empty, of one day, hostile, huge, and on BigQuery."""

import json
import re
from datetime import date, datetime
from itertools import accumulate

import pytest

from support.browser import PAGES
from support.gold import contracts, gold_in_bigquery, gold_in_duckdb
from support.workspace import Workspace

DAY = date(2026, 1, 15)
HOSTILE = (
    "<b>x</b></script><!--<script>alert(1)</script><img src=x onerror=alert(1)>"
    "<a href='javascript:alert(1)'>&lt; %{y} ${data} {{ 7 * 7 }} $x$ \"'`\\ &id=#\u2028" + "w" * 80
)
# The columns that hold one of the ledger's own codes or a clock. All other text is a user's.
FIXED = {
    "line": "capacity_idle",
    "outcome": "failed",
    "saving_type": "cash",
    "currency": "EUR",
    "basis": "invoice",
    "month": date(2026, 1, 1),
    "is_own_read": False,
}


def filled(text, **given):
    """Every gold table with a row, in which each text is `text` and each number 2."""
    by_type = {
        "string": text,
        "date": DAY,
        "timestamp": datetime.fromisoformat("2026-01-15 20:00:00"),
        "boolean": True,
    }
    tables = {
        name: [
            {
                column: (FIXED | given).get(column, by_type.get(kind, 2))
                for column, kind in columns.items()
            }
        ]
        for name, columns in contracts().items()
    }
    tables["budgets"][0]["status"] = "over"
    tables["runs"][0]["status"] = "FAILED"
    tables["node_runs"].append(tables["node_runs"][0] | {"run_id": "not listed"})
    tables["dictionary"].append(tables["dictionary"][0] | {"column_name": None})
    week_before = {"line": "storage", "billing_date": date(2026, 1, 8)}
    tables["daily_spend"].append(tables["daily_spend"][0] | week_before)
    return tables


def report_of(workspace, tables, as_of="2026-01-16T20:00:00Z"):
    workspace.configure(as_of=as_of)
    gold_in_duckdb(workspace, tables)
    workspace.run("report")
    return workspace.folder / "ledger-report.html"


def every_page(report, subject):
    for page in [*PAGES, "node", "run", "table"]:
        report.visit(page, id=subject)
        yield page


def embedded(path):
    [text] = re.findall(
        '<script type="application/json" id="data">(.*?)</script>', path.read_text("utf-8")
    )
    return json.loads(text)


def test_an_empty_ledger_says_how_to_fill_it(workspace, read):
    report = read(report_of(workspace, {}))
    for page in PAGES:
        assert "bq-ledger ingest" in report.visit(page).text()


def test_a_ledger_of_artifacts_alone_has_its_runs_and_dictionary(workspace, read):
    rows = filled("shop")
    tables = {name: rows[name] for name in ("runs", "node_runs", "nodes", "dictionary")}
    report = read(report_of(workspace, tables))
    report.follow("See its 1 table")
    assert report.column("Table") == ["shop"]
    report.follow("Runs")
    report.follow("15 Jan, 20:00")
    assert report.figures()["Outcome"] == "Failed"


@pytest.mark.parametrize(
    ("as_of", "note"),
    [("2026-01-15T22:00:00Z", "not yet whole"), ("2026-01-16T22:00:00Z", "last whole day")],
)
def test_a_ledger_of_one_day_shows_it_and_says_what_takes_longer(workspace, read, as_of, note):
    rows = filled("shop", line="on_demand")
    tables = {name: rows[name][:1] for name in ("coverage", "daily_cost", "daily_spend")}
    report = read(report_of(workspace, tables, as_of))
    assert report.figures()["Spend in 1 day"] == "$2.00"
    assert report.plotted() == {"shop": [2]}
    assert note in report.text()
    assert "eight days of history" in report.text()
    for page in every_page(report, "shop"):
        assert not re.search("NaN|undefined|null|Infinity|false", report.text()), page


def test_hostile_text_stays_text_and_fits_a_phone(workspace, read):
    phone = {"viewport": {"width": 360, "height": 740}}
    report = read(report_of(workspace, filled(HOSTILE)), **phone)
    for page in every_page(report, HOSTILE):
        assert HOSTILE in report.page.locator(".grid").text_content(), page
        assert report.page.locator("main :is(b, img, script, a:not([href^='#']))").count() == 0
        assert report.overflow() == 0, page

    report.visit("run", id=HOSTILE)
    assert report.page.locator(".error").text_content() == HOSTILE
    assert report.page.locator(".chart .ytick").text_content().startswith("<b>x</b></script>")
    report.visit("overview")
    report.page.locator(".chart .bars path").last.hover(force=True)
    assert "<b>x</b></script>" in report.page.locator(".hoverlayer .legend").text_content()
    report.follow(HOSTILE, report.page.locator(".shares"))
    assert report.page.locator("h1").text_content() == HOSTILE


def test_the_page_may_send_no_request_and_run_no_other_script(workspace, read):
    report = read(report_of(workspace, {}))
    refused = report.page.evaluate("""() => new Promise((done) => {
        const seen = [];
        addEventListener("securitypolicyviolation", (event) => {
            if (seen.push(event.effectiveDirective) === 2) done(seen.sort());
        });
        setTimeout(done, 20000, seen);
        fetch("data:,text").catch(() => {});
        document.body.append(Object.assign(document.createElement("script"), {text: "0"}));
    })""")
    assert refused == ["connect-src", "script-src-elem"]
    report.problems.clear()


def test_findings_are_by_saving_with_cash_apart_from_capacity(workspace, read):
    tables = filled("shop")
    savings = {"small": (5, "cash"), "slots": (700, "capacity"), "large": (60, "cash")}
    tables["findings"] = [
        {"subject": name, "kind": f"{name}_kind", "team": "shop"}
        | {"monthly_saving_usd": usd, "saving_type": saving_type}
        for name, (usd, saving_type) in savings.items()
    ]
    report = read(report_of(workspace, tables))
    assert "2 fixes would save about $65.00 a month" in report.text(".lead")
    report.follow("All findings")
    assert report.column("Finding") == ["slots", "large", "small"]
    assert report.figures()["Monthly cash to save"] == "$65.00"
    assert report.figures()["Monthly capacity to free"] == "$700"
    report.pick("Kind", "Large kind")
    assert report.column("Finding") == ["large"]


def test_a_wordy_ledger_lists_less_to_stay_under_ten_megabytes(workspace):
    tables = filled("shop")
    tables["dictionary"] += [
        {"table_name": "shop", "column_name": f"c{n}", "description": f"{n} " + "é" * 700}
        for n in range(7_000)
    ]
    path = report_of(workspace, tables)
    assert path.stat().st_size < 10_000_000
    data = embedded(path)
    assert data["tables"]["tables"]["column_count"]["values"] == [7_001]
    assert 1_000 < len(data["tables"]["columns"]["column_name"]["steps"]) < 7_001


def test_bigquery_gives_the_same_report_as_duckdb(workspace, bigquery):
    def contents(path):
        data = embedded(path)
        tables = {}
        for name, table in data["tables"].items():
            columns = [
                [data["texts"][n] for n in accumulate(column["steps"])]
                if "steps" in column
                else column["values"]
                for column in table.values()
            ]
            tables[name] = sorted(zip(*columns, strict=True), key=repr)
        return tables

    tables = filled(HOSTILE)
    expected = contents(report_of(workspace, tables))
    assert all(expected.values())
    gold_in_bigquery(bigquery, tables)
    remote = Workspace(workspace.folder / "remote")
    bigquery.write_profile(remote)
    remote.run("report")
    assert contents(remote.folder / "ledger-report.html") == expected


def test_a_report_that_cannot_be_written_harms_nothing(workspace):
    assert "no ledger" in workspace.run("report", expect=1).stderr
    path = report_of(workspace, {})
    before = {file: file.read_bytes() for file in workspace.folder.iterdir()}
    assert ".html" in workspace.run("report", "--out", "ledger.duckdb", expect=2).stderr
    assert "could not write" in workspace.run("report", "--out", path / "a.html", expect=1).stderr
    workspace.sql("drop table main_ledger.ledger_findings; select 1")
    assert "run `bq-ledger build`" in workspace.run("report", expect=1).stderr
    assert set(workspace.folder.iterdir()) == set(before)
    assert path.read_bytes() == before[path]
