"""Column use, from masked samples."""

import random

import duckdb
import pytest

from runner.catalog import samples
from runner.catalog.samples import parse_sample, parse_samples

# `~` marks a possible column, and `*` whole rows.
CASES = {
    "select a from d.t where b > date ? and c < interval ? day group by ? limit ?": "a b c",
    "select cast(a as numeric(?, ?)), b[offset(?)] from d.t tablesample system (? percent)": "a b",
    "select json_value(a, ?), extract(day from b at time zone ?) from d.t": "a b",
    "select sum(a) over (order by b rows ? preceding) from d.t for system_time as of ?": "a b",
    "select date_trunc(a, month) from d.t where b in (?, ?, ?) and c = @given": "a b c",
    "with r as (select * from d.t), t as (select r.a.x from r) select * from t": "a.x",
    "with unused as (select a from d.t) select ?": "a",
    "with recursive r as (select a from d.t union all select a + ? from r) select * from r": "a",
    "select T.A, u.b, c from d.t join d.u using (id)": "a id ~c",
    "select a as b from d.t order by b": "a",
    "select sum(a) as b from d.t having max(b) > ?": "a ~b",
    "select * except (a) replace (b + ? as c) from d.t": "* a b c",
    "select count(*) from (select * from d.t where a is null)": "a",
    "select ? from (select distinct * from d.t)": "*",
    "select a from (select * from d.t union all select * from d.u)": "*",
    "select to_json_string(t) from d.t": "*",
    "select t.address.* from d.t": "address",
    "select i.sku from d.t, t.items as i": "items.sku",
    "select count(*) from d.t, unnest(items)": "items",
    "select (select p.v from unnest(params) p where p.k = ?) from d.t": "params.k params.v",
    "select x from d.u where exists (select * from d.t where t.k = u.k)": "k ~u.k",
    "select a from d.t pivot(sum(x) for y in (?))": "* a",
    "select a from d.fn(?, table d.t)": "*",
    "from d.t |> where a > ? |> select b": "a b",
    "create or replace table d.x partition by z options(description=?) as (select a from d.t)": "a",
    "insert d.x (q) with r as (select a from d.t) select * from r": "a",
    "merge d.x using d.t on false when not matched then insert row": "*",
    "delete d.t where a = ?": "a",
    "declare x default (select max(a) from d.t); select x": "a",
}


@pytest.mark.parametrize(("sample", "expected"), CASES.items())
def test_a_sample_gives_the_columns_that_it_uses(sample, expected):
    [uses] = parse_samples([sample])
    assert uses == parse_sample(sample)
    use = uses["d.t"]
    found = [*"*" * use.selects_all, *use.columns, *(f"~{name}" for name in use.possible_columns)]
    assert sorted(found) == expected.split()


@pytest.mark.parametrize(
    "sample",
    [
        "execute immediate ?",
        "select ((",
        "select " + "(" * 5000 + "a" + ")" * 5000,
        "select a from d.t" + " left join t.items" * 40,
    ],
    ids=["dynamic", "broken", "deep", "backtracking"],
)
def test_what_is_beyond_the_parser_is_not_taken_for_no_use(sample):
    assert parse_samples([sample]) == [None]


def test_table_names_keep_their_case_and_their_wildcard():
    [uses] = parse_samples(["select orders.a, b from `p-1.D.Orders` orders, p.d.events_*"])
    assert set(uses) == {"p-1.D.Orders", "p.d.events_*"}
    assert uses["p-1.D.Orders"].columns == {"a"}


def test_a_union_of_many_selects_is_parsed():
    [uses] = parse_samples([" union all ".join(f"select a from d.t{n}" for n in range(1100))])
    assert len(uses) == 1100


def test_other_processes_give_the_same_result(monkeypatch):
    alone = parse_samples(CASES)
    monkeypatch.setattr(samples, "POOL_FROM_CHARACTERS", 1000)
    monkeypatch.setattr(samples, "MAX_PROCESSES", 2)
    assert parse_samples(CASES) == alone


def random_query(rng, depth):
    """A query over d.t(a, b, c, k) and d.u(k, x, y), and the columns that it gives."""
    source, columns = "d.t as s", ["a", "b", "c", "k"]
    steps = ""
    if depth:
        inner, columns = random_query(rng, depth - 1)
        source = f"({inner}) as s"
        if rng.random() < 0.5:
            steps, source = f"with step as ({inner}) ", "step as s"

    def column():
        return rng.choice(["", "s."]) + rng.choice(columns)

    kept = rng.sample(columns, rng.randint(1, len(columns)))
    gone = [name for name in columns if name not in kept]
    selected, given = rng.choice(
        [
            ("s.*", columns),
            (", ".join(f"s.{name}" for name in kept), kept),
            (f"s.* except ({', '.join(gone)})" if gone else "s.*", kept),
            (f"{column()} + 1 as {kept[0]}", kept[:1]),
        ]
    )
    rest = rng.choice(
        [
            "",
            f"where {column()} > 0",
            f"join d.u on u.x = s.{rng.choice(columns)}",
            f"where exists (select 1 from d.u where y = {column()})",
            f"order by {column()}",
        ]
    )
    return f"{steps}select {selected} from {source} {rest}", given


def test_a_column_whose_loss_breaks_or_alters_a_query_counts_as_used():
    """DuckDB is the judge: it binds each query to the table with and without each column."""
    rng, engine = random.Random(6), duckdb.connect()
    engine.execute("create schema d; create table d.u (k int, x int, y int)")

    def result_columns(sql):
        try:
            return engine.sql(sql.replace("except", "exclude")).columns
        except duckdb.BinderException:
            return None

    def with_columns(names, queries):
        engine.execute(f"create or replace table d.t ({', '.join(f'{n} int' for n in names)})")
        return list(map(result_columns, queries))

    queries = [random_query(rng, rng.randint(0, 3))[0] for _ in range(150)]
    whole = with_columns("abck", queries)
    outcomes = set()
    for lost in "abc":
        without = with_columns("abck".replace(lost, ""), queries)
        for sql, uses, before, after in zip(
            queries, parse_samples(queries), whole, without, strict=True
        ):
            use = uses["d.t"]
            is_used = use.selects_all or lost in use.columns | use.possible_columns
            if before and before != after:
                assert is_used, (lost, sql)
            outcomes.add((before != after, is_used))
    assert {(True, True), (False, False)} <= outcomes
