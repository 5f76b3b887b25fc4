"""The generated jobs look like real ones, at any size."""

import json
from datetime import date, timedelta

import duckdb
import pytest

from benchmarks.jobs import AS_OF, write_jobs
from support.bigquery import engine
from support.bigquery.catalog import Table


def test_the_history_has_the_size_asked_for_and_ends_yesterday(company):
    count, ids, first, last, sql_bytes = company.rows(
        "select count(*), count(distinct job_id), min(creation_time)::date, max(end_time)::date, "
        "avg(length(query)) from jobs"
    )[0]
    assert count == ids == company.generated.job_count == pytest.approx(36_000, rel=0.03)
    assert (first, last) == (date(2026, 9, 21), date(2026, 11, 19))
    assert sql_bytes == pytest.approx(1500, rel=0.15)
    assert company.value("select sum(usd) from priced") == pytest.approx(company.generated.jobs_usd)
    assert 20_000 < company.generated.jobs_usd / 2 < 60_000


def test_a_seed_gives_the_same_files_and_another_seed_other_incidents(make_company):
    first, again, other = (make_company(jobs=2_000, days=3, seed=seed) for seed in (3, 3, 4))
    for path in first.folder.rglob("*.*"):
        assert path.read_bytes() == (again.folder / path.relative_to(first.folder)).read_bytes()
    assert first.planted["pruning_lost"].subject != other.planted["pruning_lost"].subject


def test_a_script_repeats_its_children_and_has_no_hash(company):
    assert company.rows("""
        select distinct
            parent.total_bytes_billed = child.billed, parent.total_slot_ms = child.slot_ms,
            parent.reservation_id, parent.query_info.query_hashes.normalized_literals
        from jobs as parent left join (
            select parent_job_id, sum(total_bytes_billed) as billed, sum(total_slot_ms) as slot_ms
            from jobs group by all
        ) as child on parent.job_id = child.parent_job_id
        where parent.statement_type = 'SCRIPT'
    """) == [(True, True, None, None)]


def test_the_rows_that_mislead_are_all_there(company):
    assert company.rows(
        "select distinct query_hash, reservation_id, len(referenced_tables), usd "
        "from priced where cache_hit"
    ) == [(None, None, 0, 0)]
    for condition in (
        "error_result.reason = 'stopped' and total_bytes_billed > 0",
        "error_result.reason = 'invalidQuery' and total_bytes_billed = 0",
        "job_type = 'QUERY' and total_bytes_billed is null",
        "job_type = 'LOAD' and reservation_id = 'default-pipeline'",
        "location = 'EU'",
    ):
        assert company.value(f"select count(*) from jobs where {condition}"), condition


def test_each_kind_of_statement_is_valid_googlesql_over_the_catalog(company):
    declared = dict(
        company.rows(
            "select concat_ws('.', table_catalog, table_schema, table_name), "
            "string_agg(column_name || ' ' || data_type, ', ') from column_field_paths group by 1"
        )
    )
    # The longest and shortest of each kind stand for the rest: the analyzer is slow.
    samples = company.rows("""
        select unnest([arg_max(query, length(query)), arg_min(query, length(query))]) from jobs
        where statement_type != 'SCRIPT'
        group by statement_type, regexp_extract(query, 'New_York|another|minutes_behind|n_records')
    """)
    assert len(samples) >= 16
    for (query,) in samples:
        query = query.replace("`.`", ".")
        engine.parse(query)
        if "create or replace" in query:
            query = query.partition("\nas (\n")[2].removesuffix(")")
        tables = [
            Table(name + suffix, engine.columns_of(columns))
            for name, columns in declared.items()
            for suffix in ("", "__dbt_tmp", "__df_tmp")
            if f"`{name}{suffix}`" in query
        ]
        engine.analyze(query, tables)


def test_run_results_name_jobs_that_exist(company):
    results = [
        result
        for path in company.folder.glob("dbt/*/run_results.json")
        for result in json.loads(path.read_text())["results"]
    ]
    assert {"success", "pass"} <= {result["status"] for result in results}
    known = dict(company.rows("select job_id, query from jobs where query like '/*%'"))
    for result in results:
        if result["status"] in ("success", "pass"):
            query = known[result["adapter_response"]["job_id"]]
            assert f'"node_id": "{result["unique_id"]}"' in query


def test_benchmarks_get_awkward_inputs_and_a_further_hour(tmp_path):
    shape = {"extra_sql_bytes": 6_000, "extra_labels": 40, "distinct_queries": True}
    write_jobs(tmp_path / "history.parquet", 3_000, days=5, hashes=False, huge_day=True, **shape)
    write_jobs(tmp_path / "hour.parquet", 3_000, days=5, next_hour=True)
    history, hour = (
        duckdb.read_parquet(str(tmp_path / name)) for name in ("history.parquet", "hour.parquet")
    )
    selects = history.filter("statement_type = 'SELECT'")
    assert selects.aggregate(
        "min(length(query)) > 6000, min(len(labels)), "
        "count(query_info.query_hashes.normalized_literals), "
        "count(distinct regexp_extract(query, 'src_[0-9]+')) = count(*)"
    ).fetchall() == [(True, 40, 0, True)]
    began = (AS_OF - timedelta(hours=1)).timestamp()
    assert len(selects.filter(f"epoch(creation_time) > {began} - 86400")) > 0.4 * len(selects)
    assert len(history.filter(f"epoch(end_time) >= {began}")) == 0
    outside = f"parent_job_id is null and epoch(creation_time) - {began} not between 0 and 3600"
    assert len(hour) > len(hour.filter(outside)) == len(hour.join(history, "job_id")) == 0
