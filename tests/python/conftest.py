import os

import pytest

from support.workspace import Workspace


@pytest.fixture(scope="session", autouse=True)
def no_outside_world(tmp_path_factory):
    """Keep every test away from the developer's profiles, credentials and usage statistics."""
    nowhere = tmp_path_factory.mktemp("home")
    os.environ.update(
        DO_NOT_TRACK="1",
        NO_GCE_CHECK="true",
        GOOGLE_APPLICATION_CREDENTIALS=str(nowhere / "no-credentials.json"),
        DBT_PROFILES_DIR=".",
    )
    os.environ.pop("DBT_TARGET", None)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def bigquery():
    """A loopback BigQuery. A statement that its analyzer rejects fails the test, caught or not."""
    from support.bigquery import BigQueryServer

    with BigQueryServer() as server:
        yield server
    assert not server.rejected, "\n\n".join(server.rejected)
