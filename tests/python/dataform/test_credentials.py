import google.auth
import pytest
from google.auth.exceptions import DefaultCredentialsError

from runner.errors import Failure
from runner.google_clients import credentials_for
from runner.ledger import Ledger
from runner.profiles import Target
from runner.settings import load_settings

BIGQUERY = {"type": "bigquery", "project": "shop-prod", "dataset": "analytics"}


@pytest.fixture(autouse=True)
def no_default_credentials(monkeypatch):
    def refuse(**_):
        raise DefaultCredentialsError("none here")

    monkeypatch.setattr(google.auth, "default", refuse)


def credentials(**output):
    return credentials_for(Ledger(load_settings(None), Target("prod", output)))


def test_a_bigquery_target_lends_its_credentials():
    assert credentials(**BIGQUERY, method="oauth-secrets", token="dummy").token == "dummy"


def test_a_bad_key_is_not_quoted():
    with pytest.raises(Failure, match="dbt debug") as caught:
        credentials(
            **BIGQUERY, method="service-account-json", keyfile_json={"private_key": "dummy secret"}
        )
    assert "dummy secret" not in caught.value.message


def test_other_targets_need_application_default_credentials():
    with pytest.raises(Failure, match="gcloud auth application-default login"):
        credentials(type="duckdb")


def test_a_loopback_endpoint_needs_none(workspace, dataform):
    assert "shop-prod.reporting.orders" in workspace.run("dataform", "compile").stdout
