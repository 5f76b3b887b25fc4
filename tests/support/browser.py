"""The report in headless Chromium, as a reader meets it."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

PAGES = "overview changes findings nodes runs capacity chargeback dictionary trust".split()  # noqa: SIM905
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# The page draws when its address changes, and a listener added later is called later.
_AFTER_DRAWING = """() => {
    window.drawn = new Promise((done) => addEventListener("hashchange", () => setTimeout(done)));
}"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no chromium or google-chrome on PATH"
        )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


class Reader:
    """One open report. `problems` gathers every console error, dialog and request."""

    def __init__(self, browser, path, **options):
        self.page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
        self.problems = []
        self.page.on("console", lambda message: self.problems.append(message.text))
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("dialog", lambda dialog: (self.problems.append("dialog"), dialog.dismiss()))
        self.page.on("request", self._on_request)
        self._address = path.as_uri()
        self.page.goto(self._address)

    def _on_request(self, request):
        if request.url != self._address:
            self.problems.append(f"requested {request.url}")

    @contextmanager
    def moving(self):
        """Wait for the page that an action leads to."""
        self.page.evaluate(_AFTER_DRAWING)
        yield
        self.page.evaluate("window.drawn")

    def visit(self, page, **view):
        target = urlencode({"page": page, **view})
        if not self.page.url.endswith(f"#{target}"):
            with self.moving():
                self.page.evaluate("(target) => { location.hash = target }", target)
        return self

    def follow(self, name, within=None):
        with self.moving():
            (within or self.page).get_by_role("link", name=name, exact=True).first.click()

    def pick(self, label, choice):
        with self.moving():
            self.page.get_by_label(label, exact=True).select_option(label=choice)

    def search(self, words):
        self.page.get_by_role("searchbox").fill(words)

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title))

    def text(self, selector="main"):
        return self.page.locator(selector).inner_text()

    def figures(self):
        labels = self.page.locator(".figure dt").all_inner_texts()
        return dict(zip(labels, self.page.locator(".figure .value").all_inner_texts(), strict=True))

    def column(self, label, within=None, part="tbody"):
        """The first line of each cell under a heading."""
        table = (within or self.page).locator("table")
        place = table.locator("th").all_inner_texts().index(label) + 1
        cells = table.locator(f"{part} td:nth-child({place})").all_inner_texts()
        return [cell.partition("\n")[0] for cell in cells]

    def total(self, label, within=None):
        [total] = self.column(label, within, "tfoot")
        return total

    def plotted(self):
        """The first chart's bars, as Plotly holds them."""
        script = "(chart) => chart.data.map(({type, name, y}) => ({type, name, y}))"
        traces = self.page.locator(".chart").first.evaluate(script)
        return {trace["name"]: trace["y"] for trace in traces if trace["type"] == "bar"}

    def overflow(self):
        """How many pixels the page, or any table on it, can be scrolled sideways."""
        return self.page.locator("html, .table-frame").evaluate_all(
            "(all) => Math.max(...all.map((one) => one.scrollWidth - one.clientWidth))"
        )
