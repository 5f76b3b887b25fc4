"""What cannot keep its meaning is refused by name, and nothing is written."""

import pytest

SELECT = ("--project", "p", "--destination", "d.out", "--write", "truncate")
STATEMENT = ("--project", "p")
UPDATE = "when matched then update set v = s.v"
INSERT = "when not matched then insert (k, v) values (s.k, s.v)"


def merge(*clauses, on="t.k = s.k"):
    return f"merge d.out t using d.new s on {on} {' '.join(clauses)}"


def refusal(workspace, sql, *options):
    workspace.write("q.sql", sql)
    result = workspace.run("migrate", "q.sql", *options, expect=2)
    assert [path.name for path in workspace.folder.iterdir()] == ["q.sql"]
    return result.stderr


@pytest.mark.parametrize(
    ("sql", "line"),
    [
        ("select a\nfrom d.t\nwhere a = = 1", 3),
        ("-- note\n\nselec a from d.t", 3),
        ("select a,\n  'open\nfrom d.t\nwhere b = 'x'", 2),
        ("select a\nfrom d.t /* open\n\n", 2),
        ("with\na (x) as (select 1) select x from a", 2),
        ("select a,\n, b from d.t", 2),
        ("select (a\n+ 1\nfrom d.t", 3),
        ("select a\nfrom d.t where day = {{ ds }}", 2),
        ("select a\nfrom d.t where day = ${day}", 2),
        ("select a from d.t\r\nwhere\r\n)", 3),
        ("with a as (select 1 as x),\nb as (select from a)\nselect * from b", 2),
    ],
)
def test_sql_that_does_not_parse_is_refused_with_its_line(workspace, sql, line):
    message = refusal(workspace, sql, *SELECT)
    assert f"q.sql, line {line}:" in message
    assert "does not parse" in message


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("select 1 as a\nfrom d.t where t > @run_time", "line 2: cannot migrate @run_time"),
        ("select @run_date as day", "@run_date"),
        ("select @region as r", "the parameter @region"),
        ("select @@time_zone as z", "the parameter @@time_zone"),
        ("select ? as a", "the parameter ?"),
        ("declare n int64 default 1; select n", "a script"),
        ("begin select 1; end", "a script"),
        ("delete d.out where true;\ninsert d.out (a) select 1", "line 2: cannot migrate a script"),
        ("call d.refresh()", "a script"),
        ("#legacySQL\nselect a from d.t, d.u", "legacy SQL"),
        ("select a from [p:d.t]", "legacy SQL"),
        ("select a from table_date_range(d.t_, now(), now())", "legacy SQL"),
        ("from d.t |> select a", "pipe syntax"),
        ("select a from t", "`t`: write the table with its dataset"),
        ("select a from `p.{{ var }}.t`", "is not a table's name"),
        ("select country from `p.d.country`", "give the table an alias"),
        ("select `p.d.t`.a from `p.d.t`", "give the table an alias"),
        ("with a as (select 1 x) (with b as (select 2 y) select * from a, b)", "WITH right after"),
        ("create temp function f() as ((select max(a) from d.t)); select f() a", "reads a table"),
        ("select a, count(*) from d.t group by a", "unnamed or repeated columns"),
        ("select t.id, u.id from d.t, d.u", "unnamed or repeated columns"),
        ("-- nothing", "holds no query"),
        pytest.param("select " + "(" * 5000 + "1" + ")" * 5000, "nested too deeply", id="deep"),
        pytest.param("select 1" + " " * 2**20, "longer than a BigQuery query", id="long"),
        (b"select 'caf\xe9' as a", "not UTF-8"),
    ],
)
def test_refuses_a_query_by_name(workspace, sql, named):
    assert named in refusal(workspace, sql, *SELECT)


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("select 1 as a", "give --destination DATASET.TABLE and --write"),
        ("update d.out set a = 1 where true", "cannot migrate UPDATE"),
        ("export data options (uri = 'x') as select 1", "cannot migrate EXPORT"),
        ("create or replace view d.v as select 1 a", "CREATE OR REPLACE VIEW"),
        ("create table if not exists d.out as select 1 a", "CREATE TABLE IF NOT EXISTS"),
        ("create or replace table d.out (a numeric) as select 1", "a column list"),
        ("create or replace table d.out clone d.t", "without AS SELECT"),
        ("create or replace table d.out partition by _partitiondate as select 1 a", "partitioning"),
        ("create or replace table d.out default collate 'und:ci' as select 'a' a", "COLLATE"),
        ("insert d.out (a) values (1)", "INSERT … VALUES"),
        ("insert d.out select a, b from d.t", "--columns a,b"),
        ("insert d.out (a, b) select a from d.t", "1 values into 2 columns"),
        ("insert d.out (a, b) select a, null from d.t", "NULL without a type"),
        ("insert d.out (a) with recursive r as (select 1 a) select a from r", "recursive CTE"),
        (f"merge d.out t using d.new s {UPDATE} {INSERT}", "no ON"),
        (merge(UPDATE), "only updates"),
        (merge(INSERT), "only inserts"),
        (merge("when matched then delete", INSERT), "deletes"),
        (merge(UPDATE, INSERT, "when not matched by source then delete"), "BY SOURCE"),
        (merge("when matched and s.v > t.v then update set v = s.v", INSERT), "a condition"),
        (merge("when matched then update set v = t.v + s.v", INSERT), "updates `v` otherwise"),
        (merge("when matched then update set w = s.v", INSERT), "updates `w` otherwise"),
        (merge(UPDATE, INSERT, on="t.k = s.k and t.day > '2026'"), "t.day > '2026', which is not"),
        (merge(UPDATE, INSERT, on="t.k = s.other"), "not a key"),
        (merge(UPDATE, INSERT, on="t.k = s.k or t.v = s.v"), "not a key"),
        (merge(UPDATE, INSERT, on="t.k is not distinct from s.k"), "not a key"),
        (merge(UPDATE, INSERT, on="false"), "not a key"),
        (merge(UPDATE, "when not matched then insert row"), "by position"),
        (merge(UPDATE, "when not matched then insert (k, v) values (k, default)"), "each column"),
    ],
)
def test_refuses_a_statement_by_name(workspace, sql, named):
    assert named in refusal(workspace, sql, *STATEMENT)


@pytest.mark.parametrize(
    ("sql", "options", "named"),
    [
        ("select a from d.t", "--destination p.d.out --write append", "`d.t` names no project"),
        ("select 1 a", "--destination p.d.t_{run_date} --write append", "destination template"),
        ("select 1 a", "--destination p.d.t$20260101 --write truncate", "destination template"),
        ("select 1 a", "--destination ../../out --write append", "is not DATASET.TABLE"),
        ("select 1 a", "--destination p.d.t --write append --partition-by a+", "does not parse"),
        ("select 1 a", "--destination p.d.t --write append --partition-by f(a)", "partitioning by"),
        ("insert p.d.t (a) select 1", "--write truncate", "names its own destination"),
        ("insert p.d.t (a) select 1", "--columns a,b", "leaves out b"),
        ("create or replace table p.d.t as select * from p.d.t", "--to dbt", "the table it reads"),
        (
            "create or replace table p.d.t options (friendly_name = 'T') as select 1 a",
            "--to dbt",
            "the table option friendly_name",
        ),
    ],
)
def test_refuses_options_that_do_not_fit(workspace, sql, options, named):
    assert named in refusal(workspace, sql, *options.split())


def test_a_merge_that_keeps_a_column_is_for_dbt_only(workspace):
    sql = merge(UPDATE, "when not matched then insert (k, v, born) values (k, v, current_date())")
    assert "never updates born" in refusal(workspace, sql, *STATEMENT)
    workspace.run("migrate", "q.sql", *STATEMENT, "--to", "dbt")
    assert (
        "merge_exclude_columns=['born']" in (workspace.folder / "models/output/out.sql").read_text()
    )
