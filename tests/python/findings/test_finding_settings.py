import re

import pytest

from runner.project import PROJECT_DIR, default_settings, finding_kinds


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        (
            {"windows_days": 14},
            "findings: unknown key `windows_days` (did you mean `window_days`?)",
        ),
        ({"window_days": 3}, "findings.window_days: Input should be greater than or equal to 7"),
        ({"idle_share": 50}, "findings.idle_share: Input should be less than or equal to 1"),
        ({"trend_factor": 1}, "findings.trend_factor: Input should be greater than 1"),
        ({"min_saving_usd": "1; drop"}, "findings.min_saving_usd: `1; drop` is not a plain number"),
        ({"window_days": 7}, "findings: unused_days (14) cannot be more than window_days (7)"),
        ({"ignore": [{"kind": "never-read"}]}, "findings.ignore.0.kind: expected one of"),
        ({"ignore": [{}]}, "findings.ignore.0: give a kind, a subject or a team"),
    ],
)
def test_a_wrong_setting_is_named(workspace, findings, message):
    workspace.configure(findings=findings)
    assert message in " ".join(workspace.run("build", expect=2).output.split())


def test_dbt_refuses_a_misspelt_var_too(workspace):
    given = "{ledger_findings: {windows_days: 14}}"
    result = workspace.run("build", "--select", "ledger_stg_setup", "--vars", given, expect=1)
    assert "ledger_findings: unknown key `windows_days`" in result.output


def test_the_manual_has_every_rule_and_every_default():
    page = (PROJECT_DIR / "docs" / "findings.md").read_text()
    assert sorted(re.findall(r"^### `(\w+)`", page, re.MULTILINE)) == finding_kinds()
    documented = dict(re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", page, re.MULTILINE))
    defaults = default_settings()["findings"].items()
    assert documented == {key: str(value) for key, value in defaults if not isinstance(value, list)}
