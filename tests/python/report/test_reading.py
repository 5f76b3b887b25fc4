"""A small company, ingested and built for real, and its report in a browser.

From 1 to 15 January, each day: finance's `orders` reads 2 TiB ($12.50) and its `refunds` 1 TiB
($6.25), and an analyst of growth 4 TiB ($25.00). On the 15th `orders` reads 10 TiB ($62.50) and a
test fails. The 16th is in progress.
"""

import pytest

from runner.report import write
from runner.report.collect import Limits
from support.browser import Reader
from support.rows import TIB, dbt_job, job, later, manifest, node, result, run_results
from support.workspace import Workspace

ORDERS, REFUNDS, CHECK = "model.shop.orders", "model.shop.refunds", "test.shop.unique_orders"
ANALYST = "analyst-1@growth.example.com"
ERROR = "Got 3 results, configured to fail if != 0"


def noon(day):
    return f"2026-01-{day:02}T20:00:00Z"


def jobs_of(day):
    def of(tib):
        return {"total_bytes_billed": tib * TIB, "total_bytes_processed": tib * TIB}

    run, at = f"run-{day}", noon(day)
    return [
        dbt_job(f"o{day}", ORDERS, run, at=at, **of(10 if day == 15 else 2)),
        dbt_job(f"r{day}", REFUNDS, run, at=later(at, minutes=2), **of(1)),
        job(f"a{day}", at=at, user_email=ANALYST, reads=["shop.marts.orders"], **of(4)),
    ]


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("report"))
    teams = [
        {"name": "finance", "nodes": ["*.shop.*"], "monthly_budget_usd": 300},
        {"name": "growth", "users": ["*@growth.example.com"]},
    ]
    workspace.configure(as_of="2026-01-16T22:00:00Z", teams=teams)
    columns = {"vat_rate": {"name": "vat_rate", "description": "The sales tax in force."}}
    meta = {"owner": "owner@finance.example.com", "support_channel": "#finance-data"}
    nodes = [
        node(ORDERS, meta=meta, columns=columns, description="One row per order."),
        node(REFUNDS),
        node(CHECK, parents=[ORDERS]),
    ]
    results = [
        result(ORDERS, at=noon(15)),
        result(REFUNDS, at=later(noon(15), minutes=2)),
        result(CHECK, "fail", at=later(noon(15), minutes=4), message=ERROR),
    ]
    workspace.write("in/jobs.ndjson", [row for day in range(1, 17) for row in jobs_of(day)])
    workspace.write("in/manifest.json", manifest(nodes, "run-15", noon(15)))
    workspace.write("in/run_results.json", run_results("run-15", results, noon(15), "prod"))
    workspace.run("ingest", "in")
    workspace.build("--exclude-resource-type", "test")
    workspace.run("report")
    return workspace


@pytest.fixture(scope="module")
def opened(company, browser):
    """Read abroad, where neither the zone nor the locale may change a figure."""
    abroad = {"locale": "de-DE", "timezone_id": "Pacific/Kiritimati", "color_scheme": "dark"}
    return Reader(browser, company.folder / "ledger-report.html", **abroad)


@pytest.fixture
def report(opened):
    yield opened.visit("overview")
    assert opened.problems == []


def test_the_overview_says_what_was_spent_and_why_it_rose(report):
    figures = report.figures()
    assert figures["Spend in 15 days"] == "$706"  # 15 * 43.75 + 50, without the day in progress.
    assert figures["Spend on Thu 15 Jan"] == "$93.75"
    assert "cost $50.00 more than Thu 8 Jan, led by orders (finance)" in report.text(".lead")
    assert report.plotted() == {"growth": [25] * 15, "finance": [18.75] * 14 + [68.75]}
    assert report.page.locator(".chart .bars path").count() == 30

    report.follow("Tool")
    assert report.plotted()["dbt"] == [18.75] * 14 + [68.75]
    report.follow("7 days")
    assert report.figures()["Spend in 7 days"] == "$356"
    assert "+16% vs prior 7 days" in report.text(".figures")  # 356.25 against 306.25.

    with report.moving():
        report.page.locator(".chart .bars path").last.click(force=True)
    assert report.figures()["Change"] == "+$50.00"
    assert report.column("Cause", report.card("Causes")) == ["Dearer runs"]
    report.pick("Day", "Wed 14 Jan")
    assert report.figures()["Change"] == "$0"


def test_from_a_team_to_a_node_to_a_run_and_back(report):
    report.follow("finance")
    assert report.figures()["Spend in 15 days"] == "$331"
    assert report.column("Node", report.card("Dearest nodes")) == ["orders", "refunds"]

    report.follow("orders", report.card("Dearest nodes"))
    assert report.plotted() == {"finance": [12.5] * 14 + [62.5]}
    assert "owner@finance.example.com" in report.text()

    report.follow("15 Jan, 20:00")
    figures = report.figures()
    assert (figures["Outcome"], figures["Tasks"], figures["Cost"]) == ("Failed", "3", "$68.75")
    assert "configured to fail" in report.card("Errors").inner_text()
    labels = report.page.locator(".chart .ytick").all_text_contents()
    assert labels == ["orders", "refunds", "unique_orders"]
    assert "20:02" in report.text(".chart")
    starts = [bar.bounding_box()["x"] for bar in report.page.locator(".chart .bars path").all()]
    assert starts[1] - starts[0] == pytest.approx(starts[2] - starts[1], abs=1)
    assert starts[1] - starts[0] > 100

    with report.moving():
        report.page.go_back()
    assert report.text("h1") == "orders"


def test_tables_sort_search_and_filter(report):
    report.follow("Nodes")
    assert report.column("Node") == [ANALYST, "orders", "refunds"]
    report.page.get_by_role("button", name="Cost").click()
    assert report.column("Cost") == ["$93.75", "$238", "$375"]
    report.search("DBT ref")
    assert report.column("Node") == ["refunds"]
    report.search("(.*")
    assert "Nothing matches" in report.text()
    report.pick("Team", "growth")
    assert report.column("Node") == [ANALYST]

    report.follow("Runs")
    assert "No dbt or Dataform run" in report.text()
    report.pick("Team", "All teams")
    assert report.figures()["Runs"] == "16"
    report.follow("Failed")
    assert report.column("Started") == ["15 Jan, 20:00"]


def test_chargeback_is_to_the_cent_and_budgets_are_judged(report):
    report.follow("Chargeback")
    assert report.column("Amount", report.card("By team")) == ["$400.00", "$350.00"]
    assert report.column("Status", report.card("Budgets")) == ["Over"]


def test_the_dictionary_finds_a_table_by_a_column_and_says_whom_to_ask(report):
    report.follow("Dictionary")
    assert len(report.column("Table")) == 2
    report.search("sales tax")
    assert report.column("Table") == ["orders"]
    assert "vat_rate" in report.text("tbody")
    assert "#finance-data" in report.text("tbody")
    report.follow("orders")
    assert report.column("Column", report.card("Columns")) == ["vat_rate"]
    assert report.column("Reader", report.card("Recent readers")) == [ANALYST]


def test_page_and_charts_follow_the_theme(report):
    def lightness(selector, name):
        script = f"(one) => getComputedStyle(one).{name}.match(/\\d+/g).map(Number)"
        return sum(report.page.locator(selector).first.evaluate(script))

    dark = lightness(".card", "backgroundColor"), lightness(".ytick text", "fill")
    report.page.get_by_label("Switch between light and dark").click()
    light = lightness(".card", "backgroundColor"), lightness(".ytick text", "fill")
    assert dark[0] < light[1] < dark[1] < light[0]


def test_what_is_cut_is_said_and_still_sums(company, read, monkeypatch):
    smallest = dict.fromkeys(Limits.__annotations__, 1) | {"runs": 2}
    monkeypatch.setattr(write, "Limits", lambda: Limits(**smallest))
    company.run("report", "--out", "cut.html")
    report = read(company.folder / "cut.html")
    assert report.plotted() == {"growth": [25] * 15, "other teams": [18.75] * 14 + [68.75]}
    assert "summed as “other teams”" in report.text("footer")

    report.visit("nodes")
    assert report.column("Node") == [ANALYST, "2 other nodes"]
    assert report.total("Cost") == "$706"
    assert "the latest 2 of 16 runs" in report.visit("runs").text()
    assert report.column("Started") == ["16 Jan, 20:00", "15 Jan, 20:00", "Earlier runs"]
    assert report.total("Cost") == "$350"
    report.visit("run", id="run-15")
    assert report.column("Task", report.card("Tasks")) == ["2 other tasks", "unique_orders"]
    assert report.total("Cost", report.card("Tasks")) == "$68.75"
    assert "1 of 2 tables" in report.visit("dictionary").text()
    assert report.visit("chargeback").total("Amount", report.card("By team")) == "$750.00"
    assert "not listed here" in report.visit("node", id=ORDERS).text()
