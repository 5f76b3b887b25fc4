"""`show` on a hand-made gold table: its filters, and what reaches a terminal or a file."""

import io
import json

import pyarrow as pa
import pytest

from runner.output import print_rows


@pytest.fixture
def ledger(workspace):
    workspace.run("ingest")
    workspace.sql(
        """create schema if not exists main_ledger;
        create table main_ledger.ledger_jobs as from (values
            ('a', date '2026-01-15', timestamp '2026-01-15 20:00:00.5', true, 1000, 5::double, 'x'),
            ('b', date '2026-01-16', timestamp '2026-01-16 20:00:00', false, 2, 6.25, null)
        ) as jobs(job_id, billing_date, end_time, cache_hit, total_slot_ms, cost_usd, team);
        select 1"""
    )
    return workspace


def test_where_takes_values_as_they_are_shown(ledger):
    def found(condition):
        shown = ledger.run("show", "jobs", "--where", condition, "--format", "json").stdout
        return "".join(row["job_id"] for row in json.loads(shown))

    expected = {
        "billing_date=2026-01-16": "b",
        "end_time=2026-01-15": "a",
        "end_time=2026-01-15 20:00:00": "a",
        "end_time=2026-01-16T21:00:00+01:00": "b",
        "cache_hit=yes": "a",
        "cache_hit=FALSE": "b",
        "total_slot_ms=1,000": "a",
        "cost_usd=5.00": "a",
        "team=": "b",
        "team=null": "b",
        "team = x": "a",
        "team=x' or ''='": "",
    }
    assert {condition: found(condition) for condition in expected} == expected
    for wrong in ("billing_date=1/2/2026", "cache_hit=maybe", "cost_usd=1 or true", "cost_usd>5"):
        arguments = ("show", "jobs", "--format", "csv", "--where", wrong)
        assert "expected" in ledger.run(*arguments, expect=2).stderr


def printed(monkeypatch, rows, output_format):
    """On an ASCII terminal of 80 columns."""

    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    terminal = Terminal(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("sys.stdout", terminal)
    print_rows(pa.Table.from_pylist(rows), output_format)
    return terminal.buffer.getvalue().decode()


def test_the_locale_changes_no_csv_and_breaks_no_table(monkeypatch):
    assert printed(monkeypatch, [{"team": "café"}], "csv") == "team\r\ncafé\r\n"
    assert "caf?" in printed(monkeypatch, [{"team": "café"}], "table")


@pytest.mark.parametrize("count", [4, 20])
def test_a_narrow_terminal_cuts_no_number(monkeypatch, count):
    row = {"text": "word " * 30} | {f"total_bytes_billed_{n}": 10**9 for n in range(count)}
    assert printed(monkeypatch, [row], "table").count("1,000,000,000") == count
