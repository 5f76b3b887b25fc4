"""Random nests of CTEs and subqueries that reuse three names, one of them a table's."""

import random

import pytest

from runner.migrate.convert import convert
from runner.migrate.plan import View
from runner.migrate.scheduled import ScheduledQuery

NAMES = ["a", "b", "orders"]


def random_query(chance, visible, depth):
    """Returns one column, n, whose values change with each name that is resolved otherwise."""
    ctes, names = [], chance.sample(NAMES, chance.randint(0, depth))
    for name in names:
        ctes.append(f"{name} as ({random_query(chance, visible, depth - 1)})")
        visible = [*visible, name]

    def source():
        if depth and chance.random() < 0.3:
            return f"({random_query(chance, visible, depth - 1)}) s", "s"
        name = chance.choice([*visible, *visible, "shop.orders"])
        return chance.choice([name, f"`{name}`"]) if name in NAMES else name, name.split(".")[-1]

    (table, alias), (other, _) = source(), source()
    value = f"{alias}.n * 2 + {chance.randint(1, 99)}"
    body = chance.choice(
        [
            f"select {value} as n from {table}",
            f"select * from {table}",
            f"select {value} as n from {table} union all select max(n) from {other}",
            f"select {value} + (select max(n) from {other}) as n from {table}",
            f"select n from (select {value} as n, 0 + 0 from {table})",
        ]
    )
    # The engine cannot run a query with an unused CTE.
    body += "".join(f" union all select min(n) from {name}" for name in names)
    return (f"with {', '.join(ctes)} " if ctes else "") + body


@pytest.mark.parametrize("seed", range(15))
def test_views_return_the_rows_of_the_query(bigquery, seed):
    bigquery.create_table("test-proj.shop.orders", "n int64", [{"n": 1}, {"n": 1000}])
    sql = random_query(random.Random(seed), [], depth=2)
    plan, _ = convert(ScheduledQuery(sql, "q", "test-proj", destination="d.t", write="truncate"))

    def name(to):
        return f"shop.view_{plan.views.index(to)}" if isinstance(to, View) else to

    def compiled(pieces):
        return "".join(p if isinstance(p, str) else f"`{name(p)}`" for p in pieces)

    for view in plan.views:
        bigquery.query(f"create view {name(view)} as {compiled(view.sql)}")
    old, new = (sorted(row["n"] for row in bigquery.query(q)) for q in (sql, compiled(plan.sql)))
    assert new == old
