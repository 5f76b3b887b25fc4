"""A synthetic dbt project and its readers. Each reader is named for the way in which it reads."""

import re

from support import rows
from support.rows import dbt_job, job, later, node

AS_OF = "2026-01-17T20:00:00Z"
ORDERS, RECENT, TOP = "mart.gold.orders", "mart.views.recent", "mart.views.top"
COLUMNS = {
    "id": "id",
    "amount": "cast(amount as numeric) as amount",
    "status": "status",
    "note": "note",
    "unread": "unread",
    "address": "struct(city, zip) as address",
    "items": "array(select as struct sku, quantity from unnest(lines)) as items",
}
CATALOG = ("--select", "+ledger_violations +ledger_nodes", "--indirect-selection", "cautious")
RAW = "{{ source('raw', 'input') }}"
DASHBOARD = {"requestor": "looker_studio", "looker_studio_report_id": "board-1"}
TEAMS = [
    {"name": "finance", "users": ["*@finance.example.com"]},
    {"name": "ops", "datasets": ["mart.ops_gold"]},
]
GOOD_META = {"team": "sales", "owner": "sales-data", "support_channel": "#sales", "refresh": "6am"}


def orders_with(**changed):
    return f"select {', '.join(filter(None, (COLUMNS | changed).values()))} from {RAW}"


def orders_without(*names):
    return orders_with(**dict.fromkeys(names))


MODELS = {
    "orders": ("gold", "table", orders_with()),
    "totals": (
        "marts",
        "table",
        "select status, count(*) as n from {{ ref('orders') }} group by 1",
    ),
    "lines": ("marts", "table", f"select a, b, c from {RAW}"),
    "recent": ("views", "view", "select a, b from {{ ref('lines') }}"),
    "top": ("views", "view", "select a from {{ ref('recent') }}"),
    "people": ("marts", "table", f"select name, secret, age from {RAW}"),
    "events_2026": ("marts", "table", f"select kind, spare from {RAW}"),
    "copy": ("marts", "table", f"select * from {RAW}"),
    "Loose": ("gold", "table", f"select x from {RAW}"),
    **dict.fromkeys(
        ("garbled", "blind", "idle", "pair"), ("marts", "table", f"select a, b from {RAW}")
    ),
}


def manifest(dataset=None, **changed):
    """Each change is a model's new SQL, its new fields, or None to remove it."""
    nodes = [node("source.mart.raw.input", "mart.raw.input")]
    for name in MODELS | changed:
        if (change := changed.get(name, {})) is None:
            continue
        fields = {"raw_code": change} if isinstance(change, str) else dict(change)
        schema, materialized, sql = MODELS.get(name, ("marts", "table", ""))
        sql = fields.setdefault("raw_code", sql)
        parents = [f"model.mart.{parent}" for parent in re.findall(r"ref\('(\w+)'\)", sql)]
        if name == "orders":
            fields = _documented_orders() | fields
        nodes.append(
            node(
                f"model.mart.{name}",
                f"mart.{dataset or schema}.{name}",
                parents=parents + ["source.mart.raw.input"] * (RAW in sql),
                **{"materialized": materialized} | fields,
            )
        )
    nodes += [
        node(
            f"test.mart.{check}_orders_id",
            parents=["model.mart.orders"],
            test_metadata={"name": check, "kwargs": {"column_name": "id"}},
        )
        for check in ("unique", "not_null")
    ]
    document = rows.manifest(nodes, run_id="mart")
    document["metadata"]["project_name"] = "mart"
    return document


def _documented_orders():
    return {
        "description": "One row per order.",
        "meta": GOOD_META,
        "columns": {name: {"name": name, "description": f"Its {name}."} for name in COLUMNS},
    }


def read(who, sql, *tables, **fields):
    account = f"{who}@finance.example.com"
    return job(
        f"mart-{who}", query=sql, reads=tables, project_id="mart", user_email=account, **fields
    )


def jobs():
    totals = f"create table marts.totals as select status, count(*) n from {ORDERS} group by 1"
    return [
        read(
            "bi",
            f"select sum(amount) from `{ORDERS}` where id > 5 limit 9",
            ORDERS,
            labels=DASHBOARD,
        ),
        read("cte", "with o as (select * from gold.orders) select id from o", ORDERS),
        read("alias", "select O.id, o.note as unread from gold.orders o order by unread", ORDERS),
        read("nested", "select address.city, i.sku from gold.orders, unnest(items) i", ORDERS),
        read("last-quarter", "select unread from gold.orders", ORDERS, at=later(AS_OF, days=-60)),
        read("last-year", "select unread from gold.orders", ORDERS, at=later(AS_OF, days=-200)),
        read("failed", "select unread, nonsense from gold.orders", error="Unrecognized name"),
        read("except", "select * except (secret) from marts.people", "mart.marts.people"),
        read("wildcard", "select kind from `mart.marts.events_*`", "mart.marts.events_*"),
        read("view", f"select a from `{TOP}`", "mart.marts.lines"),
        read("copy", "select a from marts.copy", "mart.marts.copy"),
        read("garbled", "select a from marts.garbled ((", "mart.marts.garbled"),
        read("blind", None, "mart.marts.blind"),
        read("text-only", "select a from marts.pair"),
        read(
            "join",
            "select k, h.v from ops_gold.by_hand h join loose.t using (id)",
            "mart.ops_gold.by_hand",
            "mart.loose.t",
        ),
        read("loader", "insert loose.t select 1", writes="mart.loose.t"),
        dbt_job(
            "mart-orders",
            "model.mart.orders",
            "mart-run",
            reads=["mart.raw.input"],
            writes=ORDERS,
            sql="select 2 from mart.raw.input",
        ),
        dbt_job(
            "mart-totals",
            "model.mart.totals",
            "mart-run",
            totals,
            reads=[ORDERS],
            writes="mart.marts.totals",
        ),
        dbt_job(
            "mart-test",
            "test.mart.unique_orders_id",
            "mart-run",
            f"select id from {ORDERS}",
            reads=[ORDERS],
        ),
    ]


def stored(name, **fields):
    keys = ["table_catalog", "table_schema", "table_name"]
    return dict(zip(keys, name.split("."), strict=True)) | fields


def snapshots():
    """Rows of the three INFORMATION_SCHEMA views."""
    by_hand = "mart.ops_gold.by_hand"
    labels = '[STRUCT("owner", "ops-data"), STRUCT("refresh", "daily")]'
    return {
        "TABLES": [
            stored(ORDERS, table_type="BASE TABLE"),
            stored(by_hand, table_type="BASE TABLE"),
            stored("mart.loose.never_read", table_type="VIEW"),
        ],
        "TABLE_OPTIONS": [
            stored(by_hand, option_name="description", option_value='"Kept \\"by hand\\", 100%"'),
            stored(by_hand, option_name="labels", option_value=labels),
        ],
        "COLUMN_FIELD_PATHS": [
            stored(ORDERS, field_path="id", data_type="INT64", description="Overruled."),
            stored(ORDERS, field_path="address.zip", data_type="STRING"),
            stored(ORDERS, field_path="address.city", data_type="STRING"),
            stored(by_hand, field_path="k", data_type="STRING", description="A postcode."),
            stored(by_hand, field_path="v", data_type="INT64"),
        ],
    }


def inputs(workspace):
    files = {"manifest": manifest(), "jobs": jobs(), **snapshots()}
    return [workspace.write(f"mart/{name}.json", content) for name, content in files.items()]
