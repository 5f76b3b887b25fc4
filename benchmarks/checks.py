"""Both checks on a synthetic project of 5,000 models whose readers use 50,000 query shapes."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, runner
from tests.support.rows import job, manifest, node

AS_OF = "2026-01-17T20:00:00Z"
COLUMNS = [f"field_{n}" for n in range(20)]
EDITED_MODELS = 20
CATALOG = ("--select", "+ledger_violations +ledger_nodes", "--indirect-selection", "cautious")


def run(scale: float, folder: Path) -> Iterator[Figure]:
    models, shapes = max(50, int(5000 * scale)), max(500, int(50_000 * scale))
    _write_inputs(folder, models, shapes)
    runner(folder, "ingest", "jobs.json", "old.json")
    size = f"{models:,} models, {shapes:,} shapes"
    first = runner(folder, "build", "--quiet", *CATALOG)
    yield Figure(f"First build of the catalog, {size}", first.seconds, "s")
    parsed = _parsed_rows(folder)

    contracts = runner(folder, "check", "contracts", "--against", "old.json", "new.json", expect=1)
    standards = runner(folder, "check", "standards", expect=1)
    yield Figure(f"`check contracts`, {EDITED_MODELS} edited", contracts.seconds, "s", at_most=5)
    yield Figure("`check contracts`, peak memory", contracts.peak_gb, "GB", at_most=1)
    yield Figure("`check standards`", standards.seconds, "s", at_most=5)
    yield Figure("`check standards`, peak memory", standards.peak_gb, "GB", at_most=1)

    yield Figure("Second build", runner(folder, "build", "--quiet", *CATALOG).seconds, "s")
    yield Figure("Shapes parsed again", _parsed_rows(folder) - parsed, "shapes", at_most=0)


def _parsed_rows(folder: Path) -> int:
    with duckdb.connect(folder / "ledger.duckdb", read_only=True) as engine:
        return len(engine.sql("from main_ledger_raw.parsed_shapes"))


def _write_inputs(folder: Path, models: int, shapes: int) -> None:
    rng = random.Random(6)
    (folder / "ledger.yml").write_text(f"as_of: {AS_OF}\n")
    edited = set(range(0, models, models // EDITED_MODELS))
    for name, dataset, dropping in [("old", "gold", set()), ("new", "pr_1_gold", edited)]:
        nodes = [node for n in range(models) for node in _model(n, dataset, n in dropping)]
        (folder / f"{name}.json").write_text(json.dumps(manifest(nodes)))
    with (folder / "jobs.json").open("w") as file:
        for n in range(shapes):
            # A few tables take most reads, and the edited ones include the busiest.
            tables = [f"shop.gold.m{int(models * rng.random() ** 3)}" for _ in range(2)]
            sql, read = _query(rng, *tables)
            account = f"analyst-{rng.randrange(300)}@example.com"
            row = job(f"j{n}", query=sql, reads=read, shape=f"s{n}", user_email=account)
            file.write(json.dumps(row) + "\n")


def _model(number: int, dataset: str, drops_a_column: bool) -> Iterator[dict[str, object]]:
    node_id, columns = f"model.shop.m{number}", COLUMNS[drops_a_column:]
    parents = [f"model.shop.m{number // 2}"] if number else []
    select = f"with base as (select * from %s)\nselect\n    {', '.join(columns)}\nfrom base"
    source = f"`shop`.`{dataset}`.`m{number // 2}`" if number else "raw.input"
    described = {"description": "What this column holds, in a sentence.", "data_type": "string"}
    yield node(
        node_id,
        f"shop.{dataset}.m{number}",
        meta={"team": f"team-{number % 30}", "owner": "data", "refresh": "daily"}
        | ({"support_channel": "#data"} if number % 10 else {}),
        parents=parents,
        materialized="table" if number % 5 < 4 else "view",
        description="One row per thing.",
        raw_code=select % f"{{{{ ref('m{number // 2}') }}}}",
        compiled_code=select % source,
        columns={name: {"name": name, "meta": {}, "tags": [], **described} for name in columns},
    )
    for check in ("unique", "not_null"):
        metadata = {"name": check, "kwargs": {"column_name": COLUMNS[1]}}
        yield node(f"test.shop.{check}_m{number}", parents=[node_id], test_metadata=metadata)


def _query(rng: random.Random, table: str, other: str) -> tuple[str, list[str]]:
    """Half are generated from a few forms, as tests and charts are. The rest vary more."""
    a, b, c = rng.sample(COLUMNS, 3)
    if rng.random() < 0.5:
        forms = [
            f"select count(*) as failures from (select * from `{table}` where {a} is null) test",
            f"select t0.{a}, sum(t0.{b}) as total from `{table}` t0 where t0.{c} > 5 group by 1",
        ]
        return rng.choice(forms), [table]
    terms = ["{}", "sum({})", "lower({})", "coalesce({}, 0)", "if({} > 3, 'x', 'y')", "max({})"]
    picked = [rng.choice(terms).format(name) for name in rng.sample(COLUMNS, rng.randint(1, 8))]
    filters = [f"{name} {rng.choice(['> 1', 'is null', 'in (1, 2)'])}" for name in (a, b, c)]
    step = f"select * from `{table}` where {' and '.join(filters[: rng.randint(1, 3)])}"
    sql = f"with recent as ({step}) select {', '.join(picked)} from recent"
    if other != table and rng.random() < 0.4:
        return f"{sql} join `{other}` using ({a}) group by all", [table, other]
    return f"{sql} group by all limit 100", [table]
