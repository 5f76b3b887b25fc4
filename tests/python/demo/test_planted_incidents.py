"""What the generator says it planted can be seen in its jobs, and a steady company has none."""

from datetime import date

import pytest

LAST_DAY = date(2026, 11, 19)


def test_each_kind_is_planted_once_on_its_own_subject(company):
    subjects = {incident.subject for incident in company.generated.incidents}
    assert len(company.planted) == len(subjects) == 18


@pytest.mark.parametrize(
    ("kind", "measure"),
    [
        ("pruning_lost", "sum(total_bytes_billed)"),
        ("getting_dearer", "sum(total_bytes_billed)"),
        ("getting_slower", "sum(epoch(end_time - start_time))"),
        ("failures", "count(error_result) + 1"),
    ],
)
def test_a_node_gets_worse_from_its_first_day(company, kind, measure):
    incident = company.planted[kind]
    days = dict(
        company.rows(
            f"select day, {measure} from priced where node_id = ? group by day", incident.subject
        )
    )
    before = [value for day, value in days.items() if day < incident.first_day]
    assert days[LAST_DAY] > 2 * sum(before) / len(before)


def test_lost_pruning_comes_with_a_new_query_shape(company):
    incident = company.planted["pruning_lost"]
    first_days = company.rows(
        "select min(day) from priced where node_id = ? and statement_type = 'MERGE' "
        "group by query_hash order by 1",
        incident.subject,
    )
    assert first_days == [(date(2026, 9, 21),), (incident.first_day,)]


def test_readers_name_a_costly_view_that_jobs_does_not_list(company):
    name = company.planted["costly_view"].subject.rpartition(".")[2]
    readers, listed = company.rows(
        "select count(*), count_if(list_contains([t.table_id for t in referenced_tables], $1)) "
        "from jobs where statement_type = 'SELECT' and contains(query, '`' || $1 || '`')",
        name,
    )[0]
    assert (readers > 1_000, listed) == (True, 0)


@pytest.mark.parametrize(
    ("kind", "measure"),
    [
        ("repeated_query", "count(*)"),
        ("long_running_query", "median(end_time - start_time)"),
        ("compute_heavy_query", "sum(total_slot_ms) / sum(total_bytes_billed)"),
    ],
)
def test_a_planted_query_stands_out(company, kind, measure):
    assert company.planted[kind].subject == company.value(
        "select query_hash from priced where query_hash is not null and total_bytes_billed > 0 "
        f"group by query_hash order by {measure} desc limit 1"
    )


def test_a_steady_company_repeats_its_week(make_company):
    steady = make_company(jobs=18_000, days=28, incidents=False)
    assert steady.generated.incidents == []
    days = steady.rows(
        "select isodow(day) > 5, min(usd), max(usd) from "
        "(select day, sum(usd) as usd from priced group by day) group by 1 order by 1"
    )
    [(_, weekday_low, weekday_high), (_, weekend_low, weekend_high)] = days
    assert weekend_high < weekday_low
    assert weekday_high < 1.2 * weekday_low
    assert weekend_high < 1.2 * weekend_low


@pytest.mark.parametrize("cause", ["new_work", "stopped_work", "more_runs", "dearer_runs"])
def test_a_cause_is_the_largest_change_on_the_week_before(make_company, cause):
    company = make_company(jobs=5_000, days=8, incidents=["never_read"], cause=cause)
    assert list(company.planted) == ["never_read"]
    node_id, change = company.rows(
        "select node_id, sum(if(day = $1, usd, -usd)) as change from priced "
        "where day in ($1, $1 - 7) group by node_id order by abs(change) desc limit 1",
        LAST_DAY,
    )[0]
    assert node_id == company.generated.cause.subject
    assert (change < 0) == (cause == "stopped_work")
    upgraded = company.value("""select count(*) from jobs where query like '%"1.11.2"%'""")
    assert bool(upgraded) == (cause == "dearer_runs")
