"""The other BigQuery tests mean something only while the loopback server is this strict."""

from datetime import date

import pytest

from support.bigquery.errors import BigQueryError, Rejected

JOBS = "`test-proj`.`region-us`.INFORMATION_SCHEMA.JOBS"


@pytest.fixture
def server(bigquery):
    rows = [{"day": "2026-01-01", "n": 1}, {"day": "2026-01-02", "n": 2}]
    bigquery.create_table("test-proj.d.t", "day date, n int64, x float64", rows, "day")
    return bigquery


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("select 1 as a, a + 1", "Unrecognized name: a"),
        ("select n from d.t where n = '1'", "No matching signature"),
        ("select n::string from d.t", "Syntax error"),
        (f"select query from {JOBS}_BY_FOLDER", "Unrecognized name: query"),
        ("begin select nope; exception when error then select 1; end", "Unrecognized name"),
        ("begin select 1; exception when error then select nope; end", "Unrecognized name"),
        ("select error('stop'); select nope", "Unrecognized name"),
        ("create table d.u cluster by x as select * from d.t", "CLUSTER BY"),
        ("create table d.u partition by n as select * from d.t", "PARTITION BY takes"),
        ("begin transaction; create table d.u (a int64); commit", "in a transaction"),
        ("select 1 from d.t, `region-eu`.INFORMATION_SCHEMA.JOBS", "not found in location"),
    ],
)
def test_invalid_googlesql_is_rejected(server, sql, reason):
    with pytest.raises(Rejected, match=reason):
        server.query(sql)


def test_a_caught_denial_rolls_back(server):
    server.deny("JOBS")
    [row] = server.query(f"""
        begin
            begin transaction;
            delete from d.t where true;
            insert into d.t (n) select count(*) from {JOBS};
            commit transaction;
        exception when error then
            rollback transaction;
            select @@error.message as message, count(*) as kept from d.t;
        end""")
    assert row["kept"] == 2
    assert row["message"].startswith("Access Denied")


def test_writes_coerce_and_count_their_rows(server):
    [row] = server.query("""
        insert d.t (x, day) values (1, '2026-01-03'), (null, null);
        merge d.t as old using (select date '2026-01-02' as day, 5 as n, 6 as x) on false
        when not matched by source and old.day = '2026-01-02' then delete
        when not matched then insert row;
        select @@row_count as changed""")
    assert row == {"changed": 2}
    assert [tuple(row.values()) for row in server.query("select * from d.t order by day")] == [
        (None, None, None),
        (date(2026, 1, 1), 1, None),
        (date(2026, 1, 2), 5, 6.0),
        (date(2026, 1, 3), None, 1.0),
    ]
    with pytest.raises(BigQueryError, match="cannot be null"):
        server.query("create table d.u (x float64 not null) as select x from d.t")
