import pytest

from support.host import install_host


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The host after `dbt deps`. Tests copy it, and the first copy's parse is kept for the rest."""
    return install_host(tmp_path_factory.mktemp("host"))
