import pytest

from runner.sources.dataform import api
from support.fake_dataform import REPOSITORY, FakeDataform


@pytest.fixture
def dataform(workspace, monkeypatch):
    """A fake API that the workspace's settings point at, with waits cut short."""
    monkeypatch.setattr(api, "FIRST_RETRY_SECONDS", 0.001)
    monkeypatch.setattr(api, "RETRY_SECONDS", 20)
    with FakeDataform() as fake:
        workspace.configure(dataform=[REPOSITORY], dataform_endpoint=fake.endpoint)
        yield fake


@pytest.fixture
def impatient(dataform, monkeypatch):
    """Give up on a lasting fault at once."""
    monkeypatch.setattr(api, "RETRY_SECONDS", 0.02)
