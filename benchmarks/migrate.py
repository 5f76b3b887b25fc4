"""`migrate` on one long synthetic query, against sqlglot only parsing it."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, python, runner

STEPS = 1000
_STEP = """  -- Step {n}.
  step_{n} as (
    select o.customer_id, sum(o.amount) as amount_{n}, countif(c.region = 'north') as northern
    from shop.orders_{table} as o
    join (select id, region from shop.customers where id > {n}) as c on c.id = o.customer_id
    group by o.customer_id
  )"""
_PARSE = "import sqlglot; sqlglot.parse_one(open('../query.sql').read(), 'bigquery')"


def run(scale: float, folder: Path) -> Iterator[Figure]:
    count = max(2, round(STEPS * scale))
    steps = ",\n".join(_STEP.format(n=n, table=n % 50) for n in range(count))
    result = "\nunion all ".join(f"select * from step_{n}" for n in range(count))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "query.sql").write_text(f"with\n{steps}\n{result}")
    options = ["--project", "shop", "--destination", "reports.all", "--write", "truncate"]

    parsing = python(folder / "parse", "-c", _PARSE).seconds
    for tool in ("dataform", "dbt"):
        seconds = runner(folder / tool, "migrate", "../query.sql", "--to", tool, *options).seconds
        name = f"Migrate a query of {count:,} CTEs to {tool}"
        yield Figure(name, seconds, "s")
        yield Figure(f"{name}, against only parsing it", seconds / parsing, "times")
