"""The company's GoogleSQL. `{alias}`, `{date}` and `{number}` are filled in for each run."""

from collections.abc import Iterable

from runner.demo.tables import Node


def _listed(items: Iterable[str], indent: int = 8) -> str:
    return (",\n" + " " * indent).join(items)


def _scan(node: Node, relation: str | None = None) -> str:
    return f"""from {relation or node.quoted} as src{{alias}}
    where {node.date} >= date '{{date}}'
        and {node.measures[0]} < {{number}}"""


def over_all_history(sql: str) -> str:
    return sql.replace("{date}", "2020-01-01")


def filled(sql: str) -> str:
    """The text as it stands in a project's files."""
    return over_all_history(sql).replace("{alias}", "").replace("{number}", "1000000")


def staging(view: Node) -> str:
    cleaned = {name: f"nullif(lower(trim({name})), '') as {name}" for name in view.dimensions}
    cleaned |= {name: f"coalesce({name}, 0) as {name}" for name in view.measures}
    return f"""select
    {_listed((cleaned.get(column.name, column.name) for column in view.columns), 4)}
{_scan(view.parents[0])}
        and not is_deleted
qualify row_number() over (partition by {view.key} order by updated_at desc) = 1"""


def fact(table: Node) -> str:
    view, other = table.parents[0], table.parents[-1]
    names = [column.name for column in view.columns]
    return f"""with recent as (
    select
        {_listed(names)}
    {_scan(view)}
),

customers as (
    select customer_id, min({other.date}) as first_seen_date
    from {other.quoted}
    where {other.date} >= date '{{date}}'
    group by customer_id
)

select
    {_listed((f"recent.{name}" for name in names), 4)},
    date_diff(recent.{view.date}, customers.first_seen_date, day) as customer_age_days
from recent
left join customers on recent.customer_id = customers.customer_id"""


def mart(table: Node) -> str:
    groups = [table.date, "customer_id", *table.dimensions]
    return f"""with totals as (
    select
        {_listed(groups)},
        {_listed(f"sum({name}) as {name}" for name in table.measures)},
        count(distinct {table.parents[0].key}) as record_count
    {_scan(table.parents[0])}
        and status not in ('test', 'void')
    group by {", ".join(groups)}
)

select
    to_hex(md5(to_json_string(struct({", ".join(groups)})))) as {table.key},
    {_listed([*groups, *table.measures, "record_count"], 4)}
from totals"""


def failing_rows(check: str, table: Node, column: str) -> str:
    having = {"unique": "count(*) > 1", "not_null": f"{column} is null"}[check]
    return f"""select {column}, count(*) as n_records
    {_scan(table)}
    group by {column}
    having {having}"""


def dbt_test(test: Node) -> str:
    return f"""select
    count(*) as failures,
    count(*) != 0 as should_warn,
    count(*) != 0 as should_error
from (
    {test.sql}
) dbt_internal_test"""


def create(node: Node, relation: str | None = None) -> str:
    is_view = node.kind == "view"
    layout = "" if is_view else f"partition by {node.date}\ncluster by customer_id\n"
    return f"""create or replace {"view" if is_view else "table"} {relation or node.quoted}
{layout}options (description = \"\"\"{node.description}\"\"\")
as (
{node.sql}
)"""


def merge(table: Node, new_rows: str, prunes: bool) -> str:
    names = [f"`{column.name}`" for column in table.columns]
    target_date = f"target.{table.date}"
    if not prunes:
        target_date = f"date(timestamp_trunc(timestamp({target_date}), day, 'America/New_York'))"
    return f"""merge into {table.quoted} as target
using (
    select * {_scan(table, new_rows)}
) as source
on source.{table.key} = target.{table.key}
    and {target_date} >= date '{{date}}'
when matched then update set
    {_listed((f"{name} = source.{name}" for name in names[1:]), 4)}
when not matched then insert ({", ".join(names)})
values ({", ".join(names)})"""


def analysis(table: Node, dimensions: list[str], measures: list[str], title: str) -> str:
    groups = ", ".join(dimensions)
    totals = (
        f"sum({name}) as total_{name},\n        approx_quantiles({name}, 100)[offset(90)]"
        f" as p90_{name}"
        for name in measures
    )
    trends = (
        f"total_{name},\n    p90_{name},\n    safe_divide(total_{name}, customer_count)"
        f" as {name}_per_customer,\n    total_{name} - lag(total_{name}) over by_day"
        f" as {name}_change"
        for name in measures
    )
    return f"""with {title} as (
    select
        {_listed([table.date, *dimensions])},
        count(distinct customer_id) as customer_count,
        {_listed(totals)}
    {_scan(table)}
        and country_code in ('us', 'ca', 'gb', 'de', 'fr', 'nl')
    group by {table.date}, {groups}
)

select
    {_listed([table.date, *dimensions, "customer_count", *trends], 4)}
from {title}
window by_day as (partition by {groups} order by {table.date})
order by {table.date} desc, customer_count desc
limit 5000"""


def freshness_probe(table: Node) -> str:
    """The same text each time. Asking for the time keeps it out of the cache."""
    return f"""select
    status,
    count(*) as record_count,
    sum({table.measures[0]}) as total_{table.measures[0]},
    timestamp_diff(current_timestamp(), max(updated_at), minute) as minutes_behind
from {table.quoted}
group by status"""


def similar_pairs(table: Node) -> str:
    """A self-join on a column with few values: little to read, much to compute."""
    measure = table.measures[0]
    return f"""with recent as (
    select customer_id, country_code, {measure}
    {_scan(table)}
)

select one.customer_id, count(distinct another.customer_id) as similar_customers
from recent as one
inner join recent as another
    on one.country_code = another.country_code and abs(one.{measure} - another.{measure}) < 5
group by one.customer_id"""
