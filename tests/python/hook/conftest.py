import pytest

from support.host import install_host


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The host after `dbt deps`. Tests copy it with its parse, which is most of a small run."""
    host = install_host(tmp_path_factory.mktemp("host"))
    host.dbt("parse")
    return host
