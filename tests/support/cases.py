"""The hard cases in tests/cases, and their right answers."""

import csv

import pytest

from support.workspace import CASES

CASE_FILES = [CASES / "jobs.ndjson", CASES / "dataform_actions.json"]


def assert_expected_jobs(jobs):
    """In expected_jobs.csv an empty cell is null, and `*` is any value."""
    with (CASES / "expected_jobs.csv").open() as lines:
        expected = list(csv.DictReader(lines))
    found = {(row["project_id"], row["location"], row["job_id"]): row for row in jobs}
    assert len(jobs) == len(found) == len(expected)
    for case in expected:
        why = case.pop("why")
        row = found[case["project_id"], case["location"], case["job_id"]]
        for column, cell in case.items():
            if cell == "":
                assert row[column] is None, (why, column)
            elif column == "cost_usd":
                assert row[column] == pytest.approx(float(cell), abs=1e-9), why
            elif column == "is_estimate":
                assert row[column] is (cell == "true"), why
            elif cell != "*":
                assert str(row[column]) == cell, (why, column)
