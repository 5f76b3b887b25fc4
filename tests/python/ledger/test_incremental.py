"""However the loads are split, ordered and repeated, the ledger equals one full build."""

import random

import pytest

from support.rows import (
    TIB,
    dbt_job,
    job,
    later,
    manifest,
    node,
    result,
    run_results,
    running,
)
from support.workspace import Workspace

MIDNIGHT = "2026-03-05T08:00:00Z"
MODELS = [f"model.shop.m{number}" for number in range(4)]
NO_TESTS = ("--exclude-resource-type", "test")
SETTINGS = [
    {"teams": [{"name": "early", "nodes": ["*m1"]}], "prices": [{"usd_per_tib": 3}]},
    {"teams": [], "prices": []},
    {
        "teams": [{"name": "late", "nodes": ["*m2"], "users": ["u1*"]}],
        "prices": [{"location": "us", "from": "2026-03-09", "usd_per_tib": 5.5}],
    },
]


def workload(generator):
    """JOBS rows and dbt artifacts, crowded around Pacific midnights."""
    rows, documents = [], []
    for number in range(40):
        at = later(
            MIDNIGHT, days=generator.choice([-90, *range(9)]), minutes=generator.randint(-3, 3)
        )
        model = generator.choice(MODELS)
        fields = {
            "at": at,
            "end_time": later(at, minutes=generator.choice([1, 5, 1400])),
            "user_email": f"u{generator.randrange(3)}@example.com",
            "total_bytes_billed": generator.randrange(4) * TIB,
            "reads": [
                f"shop.marts.m{n}" for n in generator.sample(range(4), generator.randrange(3))
            ],
            "shape": generator.choice([None, "a", "b"]),
        }
        name, run_id = f"job{number}", f"run{number}"
        match number % 5:
            case 0:
                rows.append(dbt_job(name, model, run_id, statement_type="SCRIPT", **fields))
                for step, start in enumerate([at, later(fields["end_time"], minutes=-1)]):
                    rows.append(job(f"{name}_{step}", at=start, parent_job_id=name))
            case 1:
                rows.append(job(name, **fields))
                results = [result(model, job_id=name, at=at), result("model.shop.x", "skipped")]
                documents.append(run_results(run_id, results, at))
            case 2:
                rows.append(job(name, writes=f"shop.marts.{model[-2:]}", **fields))
            case 3:
                rows.append(dbt_job(name, model, "endless", f"select c{number}", **fields))
            case 4:
                rows.append(
                    job(name, **fields | {"end_time": later(at, days=generator.randrange(6))})
                )
    rows += [running(row) for row in generator.sample(rows, 20)]
    for version in range(2):
        nodes = [
            node(model, meta={"team": f"team{generator.randrange(2)}"}, description=f"v{version}")
            for model in MODELS[: 3 + version]
        ]
        documents.append(manifest(nodes, f"parse{version}", later(MIDNIGHT, days=version)))
    return rows, documents


def land(workspace, rows, documents):
    contents = [rows, *documents] if rows else documents
    workspace.run("ingest", *[workspace.write(f"{n}.json", c) for n, c in enumerate(contents)])


@pytest.mark.parametrize("seed", [1, 2])
def test_any_split_of_loads_equals_one_full_build(tmp_path, seed):
    generator = random.Random(seed)
    rows, documents = workload(generator)
    whole, stepwise = Workspace(tmp_path / "whole"), Workspace(tmp_path / "stepwise")
    whole.configure(**SETTINGS[-1])
    land(whole, rows, documents)
    whole.build()

    # The last steps are small, so that they rebuild few days and cannot hide a stale one.
    weights = [30, 12, 3, 1, 1]
    steps = [([], []) for _ in weights]
    for kind, items in enumerate([rows, documents]):
        for item in items + generator.sample(items, len(items) // 8):
            generator.choices(steps, weights)[0][kind].append(item)
    for number, (some_rows, some_documents) in enumerate(steps):
        stepwise.configure(**SETTINGS[min(number, len(SETTINGS) - 1)])
        generator.shuffle(some_rows)
        land(stepwise, some_rows, some_documents)
        stepwise.build(*NO_TESTS)
    assert stepwise.gold() == whole.gold()


def test_a_full_refresh_a_rehearsal_and_a_broken_run_lose_nothing(workspace):
    rows, documents = workload(random.Random(4))
    land(workspace, rows[:30], documents)
    workspace.build(*NO_TESTS)
    land(workspace, rows[30:], [])
    workspace.build("--empty")
    # A run that stops after the history, and one that rebuilds a model from stale inputs.
    workspace.build("--select", "+ledger_stg_job_history", "ledger_daily_cost", *NO_TESTS)
    workspace.build(*NO_TESTS)
    healed = workspace.gold()
    assert len(healed["jobs"]) == len({row["job_id"] for row in rows})

    workspace.sql("delete from main_ledger_raw.raw_jobs returning job_id")
    workspace.build("--full-refresh")
    assert workspace.gold() == healed


def test_a_run_rebuilds_only_the_days_that_changed(workspace):
    days = [later(MIDNIGHT, days=number, hours=12) for number in (0, 10, 20)]
    jobs_only = ("--select", "+ledger_jobs", *NO_TESTS)

    def rebuilt_after(rows=(), documents=()):
        workspace.sql("update main_ledger.ledger_jobs set state = 'MARKED' returning job_id")
        land(workspace, list(rows), documents)
        workspace.build(*jobs_only)
        return {row["job_id"] for row in workspace.table("jobs") if row["state"] != "MARKED"}

    land(workspace, [dbt_job(f"j{n}", MODELS[n], "r", at=at) for n, at in enumerate(days)], [])
    workspace.build(*jobs_only)
    assert rebuilt_after([job("late", at=days[1])]) == {"j1", "late"}
    assert rebuilt_after(documents=[manifest([node(MODELS[2], meta={"team": "a"})])]) == {"j2"}
    assert rebuilt_after(documents=[manifest([node(MODELS[2], meta={"team": "a"})])]) == set()
    workspace.configure(prices=[{"from": "2026-03-20", "usd_per_tib": 1}])
    assert rebuilt_after() == {"j2"}


def test_copies_of_a_job_merge_field_by_field(workspace):
    wide = dbt_job("j", MODELS[0], "r", reads=["shop.raw.t"], total_bytes_billed=TIB)
    narrow = {key: wide[key] for key in ("project_id", "location", "job_id", "end_time")}
    hidden = job("hidden", total_bytes_billed=None)
    land(workspace, [wide, hidden], [])
    land(workspace, [narrow | {"total_bytes_billed": 2 * TIB}], [])
    land(workspace, [running(wide), running(hidden) | {"total_bytes_billed": 0}], [])
    workspace.build("--select", "+ledger_jobs")
    merged, still_hidden = workspace.table("jobs")
    assert (merged["cost_usd"], merged["state"]) == (12.5, "DONE")
    assert (merged["node_id"], merged["referenced_tables"]) == (MODELS[0], "shop.raw.t")
    assert still_hidden["pricing_model"] == "unknown"
