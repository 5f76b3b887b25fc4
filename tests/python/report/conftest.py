import pytest

from support.browser import Reader, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def read(browser):
    """Open a report. Any console error, dialog or request fails the test."""
    readers = []

    def open_report(path, **options):
        readers.append(Reader(browser, path, **options))
        return readers[-1]

    yield open_report
    for reader in readers:
        reader.page.context.close()
        assert reader.problems == []
