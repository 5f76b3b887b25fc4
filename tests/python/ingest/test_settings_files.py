"""ledger.yml and profiles.yml as people type them."""

import pytest

from runner.errors import BadInput
from runner.settings import load_settings

TEAM = "teams:\n  - name: a\n    "
BOMB = "a0: &a0 {x: y}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(15)
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("labels: {a: true, b: 010}", {"labels": {"a": "true", "b": "010"}}),
        ("labels: {on: 1.10, d: 2026-01-31}", {"labels": {"on": "1.10", "d": "2026-01-31"}}),
        ("users: etl@example.com", {"users": ["etl@example.com"]}),
        ("monthly_budget_usd: $4,000.50", {"monthly_budget_usd": 4000.5}),
        ("monthly_budget_usd: 0400", {"monthly_budget_usd": 400}),
        ("<<: {projects: [1]}", {"projects": ["1"]}),
    ],
)
def test_values_mean_what_was_typed(workspace, text, expected):
    for encoding in ("utf-8-sig", "utf-16"):
        path = workspace.write("ledger.yml", (TEAM + text).replace("\n", "\r\n").encode(encoding))
        assert load_settings(path).given() == {"teams": [{"name": "a"} | expected]}


REFUSED = {
    "`teams` is given twice, on lines 1 and 2": "teams: [{name: a}]\nteams: [{name: b}]",
    "`1,000` is not a plain number": TEAM + "monthly_budget_usd: 1,000",
    "no thousands separator": "teams: [{name: a, monthly_budget_usd: 1,000}]",
    "in brackets": TEAM + "users: a@example.com, b@example.com",
    "put quotes around": TEAM + "users: [*@example.com]",
    "line 2, column 1: indent with spaces": "teams:\n\t- name: a",
    "as_of: `2026` is not a date": "as_of: 2026",
    "from: `01/02/2026` is not a date": "prices: [{from: 01/02/2026, usd_per_tib: 5}]",
    "line 2": "channels:\n  a: [slack://secret: : ]",
    "UTF-8": "teams: [{name: café}]".encode("cp1252"),
    "limit of 1 MB": "#" * 2**20 + "\n",
    "aliases written out": BOMB,
    "limit of 20 levels": "teams: " + "[" * 10**5,
    "nested deeper": "teams: &again [*again]",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(workspace, cause):
    with pytest.raises(BadInput) as refusal:
        load_settings(workspace.write("ledger.yml", REFUSED[cause]))
    assert cause in refusal.value.message
    assert "secret" not in refusal.value.message


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ("{target: [a], outputs: {a: {type: duckdb}}}", "it has a"),
        ("{target: a, outputs: [a]}", "none under `outputs:`"),
        ("{target: a, outputs: {a: {type: duckdb, path: 5}}}", "not a file's name"),
        ("{target: a, outputs: {a: {path: '{{ env_var( }}'}}}", "`path` is not Jinja"),
    ],
)
def test_a_malformed_profile_is_bad_input(workspace, profile, cause):
    workspace.write("profiles.yml", f"bq_ledger: {profile}")
    assert cause in workspace.run("ingest", expect=2).stderr
