import pytest

from support import mart
from support.workspace import Workspace


@pytest.fixture(scope="session")
def built_mart(tmp_path_factory):
    """Tests share it, so none may change its ledger."""
    workspace = Workspace(tmp_path_factory.mktemp("mart"))
    workspace.configure(as_of=mart.AS_OF, teams=mart.TEAMS)
    workspace.run("ingest", *mart.inputs(workspace))
    workspace.build(*mart.CATALOG)
    return workspace
