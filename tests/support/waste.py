"""Four weeks of hand-made work: for each rule, what it should find and what comes close.

One TiB a day costs 6.25 a day, so 187.50 a month. 100 slot-hours a day cost 6.00, so 180.00.
"""

from itertools import count

from support.bill import commitment, ingest, reserved, size, timeline, usage
from support.rows import SLOT_HOUR, TIB, dbt_comment, job, later, manifest, node

AS_OF = "2026-01-29T20:00:00Z"
DAYS = range(28)
PRICES = [{"location": "us-east1", "from": "2026-01-15", "usd_per_tib": 12.5}]
RESERVED = {"reservation_id": "work:US.main", "edition": "ENTERPRISE"}
_IDS = count()


def noon(day):
    return later("2026-01-01T20:00:00Z", days=day)


def step(day, before, after):
    return lambda today: after if today >= day else before


def daily(days=DAYS, times=1, **traits):
    """The same query on each day. A trait that is a function is asked for that day's value."""
    return [
        _query(day, **{key: v(day) if callable(v) else v for key, v in traits.items()})
        for day in days
        for _ in range(times)
    ]


def _query(day, tib=1, slot_hours=None, seconds=60, team="data", target="prod", **fields):
    """By default it uses 100 slot-hours a TiB, so that neither pricing model is much cheaper."""
    if node_id := fields.pop("node_id", None):
        fields["query"] = f"{dbt_comment(node_id, target, fields.pop('version', '1.11.2'))} select"
    if rows := fields.pop("rows", None):
        fields["dml_statistics"] = {"inserted_row_count": rows}
    usage = {
        "end_time": later(noon(day), seconds=seconds),
        "total_bytes_processed": round(tib * TIB),
        "total_bytes_billed": round(tib * TIB),
        "total_slot_ms": round((slot_hours or 100 * tib) * SLOT_HOUR),
    }
    labels = {"team": team} | fields.pop("labels", {})
    return job(fields.pop("job_id", f"job{next(_IDS)}"), noon(day), labels, **usage | fields)


def reads(table, days=DAYS, **traits):
    return daily(days, tib=0, reads=[f"shop.marts.{table}"], shape=f"read {table}", **traits)


def unread(name, **traits):
    """An incremental model's builds."""
    table = f"shop.marts.{name}"
    usual = {"statement_type": "MERGE", "rows": 1000, "reads": ["shop.raw.rows", table]}
    usual |= {"node_id": f"model.shop.{name}", "writes": table, "shape": f"build {name}"}
    return daily(**usual | traits)


def model(name, **traits):
    return unread(name, **traits) + reads(name)


def rebuilt(table_rows):
    stages = lambda day: [{"name": "S00: Output", "records_written": table_rows(day)}]  # noqa: E731
    return {"statement_type": "CREATE_TABLE_AS_SELECT", "rows": None, "job_stages": stages}


def view(name, times):
    text = f"select total from shop.marts.{name}"
    deploys = unread(name, tib=0, statement_type="CREATE_VIEW", rows=None, reads=[])
    readers = {"query": text, "shape": f"read {name}", "reads": ["shop.marts.behind_view"]}
    return deploys + daily(times=times, tib=1 / 8, team="viewers", **readers)


def checks(name, tib, **traits):
    return daily(node_id=f"test.shop.{name}", tib=tib, reads=[f"shop.marts.{name}"], **traits)


def failed_scripts(name):
    """Each day the new rows are built and paid for, and then the merge fails."""
    script, error = (lambda day: f"{name}{day}"), "matched two rows"
    return [
        *daily(node_id=f"model.shop.{name}", job_id=script, statement_type="SCRIPT", error=error),
        *daily(parent_job_id=script, writes=f"shop.marts.{name}__dbt_tmp"),
        *daily(parent_job_id=script, statement_type="MERGE", error=error),
    ]


def failed_runs(name):
    """The same in two jobs of one dbt run, in which a retry then succeeds."""
    run = {"labels": lambda day: {"dbt_invocation_id": f"run{day}"}}
    return [
        *unread(name, writes=f"shop.marts.{name}__dbt_tmp", rows=None, seconds=10, **run),
        *unread(name, error="matched two rows", seconds=20, **run),
        *model(name, seconds=30, **run),
    ]


def rebuilds():
    return [
        *model("events", **rebuilt(lambda day: 1000 + day)),
        *model("churning", **rebuilt(lambda day: 1000 + 100 * (day % 2))),
        *model("small", tib=90 / 1024, **rebuilt(lambda day: 1000)),
        *model("fixed", days=range(20), **rebuilt(lambda day: 1000)),
        *model("often", times=4, tib=1 / 4),
        *model("twice", times=2, tib=1 / 2),
    ]


def unused():
    abroad = {"location": "EU", "project_id": "builder"}
    return [
        *unread("orphan", **rebuilt(lambda day: 1000)),
        *checks("orphan", tib=0),
        *unread("monthly"),
        *reads("monthly", days=[0]),
        *unread("behind_view"),
        *unread("shard_1"),
        *reads("shard_*"),
        *unread("young", days=range(15, 28)),
        *unread("unlisted", reads=[]),
        *unread("idle_view", statement_type="CREATE_VIEW", rows=None),
        *unread("abroad", **abroad),
        *reads("other", days=[*range(20), *range(21, 28)], location="EU", project_id="reader"),
    ]


def guards():
    return [
        *model("tested"),
        *checks("tested", tib=3),
        *unread("tested", tib=4, target="ci"),
        *checks("tested", tib=4, target="ci"),
        *model("modest"),
        *checks("modest", tib=1),
        *unread("modest", tib=1, target="ci_slim"),
        *unread("modest", tib=2, target="dev"),
        *model("retried"),
        *failed_scripts("retried"),
        *failed_runs("rerun"),
        *model("mistyped"),
        *unread("mistyped", error="Syntax error"),
    ]


def queries():
    return [
        *view("busy_view", times=10),
        *view("quiet_view", times=4),
        *daily(times=24, tib=1 / 16, shape="poll", user_email="wall@example.com"),
        *daily(times=12, tib=1 / 16, shape="patient poll"),
        *daily(times=13, days=range(21, 28), shape="patient poll", cache_hit=True),
        *daily(seconds=3600, shape="export", **RESERVED),
        *daily(seconds=1790, shape="brisk export", **RESERVED),
        *model("pairs", tib=1 / 8, slot_hours=200, **RESERVED),
        *daily(tib=1 / 8, slot_hours=120, shape="lighter pairs"),
        *model("balanced", slot_hours=200, **RESERVED),
        *model("scan", slot_hours=6),
        *model("backfill", days=[27], tib=4, slot_hours=6),
        *model("busier_scan", slot_hours=32),
        *model("training", slot_hours=6, tib=1 / 8, statement_type="CREATE_MODEL"),
    ]


def changes():
    upgrade = {"version": step(7, "1.10.9", "1.11.2"), "shape": step(7, "old merge", "new merge")}
    return [
        *model("merge", tib=step(7, 1, 4), **upgrade),
        *model("grown", tib=step(14, 1, 4), rows=step(14, 1000, 4000)),
        *model("growing", tib=step(14, 1, 2), seconds=step(14, 300, 600)),
        *model("spiky", tib=lambda day: 9 if day == 27 else 1),
        *model("patchy", days=[*range(5), *range(14, 28)]),
        *model("repriced", location="us-east1"),
        *model("skewed", slot_hours=step(14, 100, 200), seconds=step(14, 300, 600), **RESERVED),
        *model("waiting", seconds=step(14, 300, 600)),
        *model("quick", seconds=step(14, 20, 60)),
        *daily(team="growth", user_email="report@example.com"),
        *daily([24], tib=16, team="growth", user_email="analyst@example.com"),
        *daily(
            team="weekly", user_email="week@example.com", tib=lambda day: 1 + 16 * (day % 7 == 3)
        ),
        *model("jumped", team="jumpy", tib=step(26, 1, 17)),
    ]


def ingest_waste(workspace):
    used = {"idle:US.main": 15, "busy:US.main": 51, "committed:US.main": 15}
    # No job was read in this location, which does not show that none ran.
    unwatched = [row for day in DAYS for row in timeline("far:asia-east1.main", noon(day))]
    slots = [
        reserved(f"slots{next(_IDS)}", name, "data", hours, noon(day), 1)
        | {"user_email": "slots@example.com"}
        for name, hours in used.items()
        for day in DAYS
    ]
    tests = [
        node(f"test.shop.{name}", parents=[f"model.shop.{name}"])
        for name in ("orphan", "tested", "modest")
    ]
    busy_view = node("model.shop.busy_view", materialized="view", meta={"team": "data"})
    ingest(
        workspace,
        jobs=[*rebuilds(), *unused(), *guards(), *queries(), *changes(), *slots],
        manifest=manifest([*tests, busy_view]),
        minutes=[row for name in used for day in DAYS for row in timeline(name, noon(day))],
        unwatched=[row | {"location": "asia-east1"} for row in unwatched],
        commitments=[commitment("committed", 100)],
        usage=[usage(f"shop.{name}.rows", active=31_000) for name in ("logs", "images")],
        sizes=[size("shop.logs.rows", 31_000, 3_100), size("shop.images.rows", 31_000, 13_000)],
    )
