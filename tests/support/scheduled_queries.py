"""Varied scheduled queries over a small synthetic shop, and the tables that they start from."""

from typing import NamedTuple

PROJECT = "test-proj"

TABLES = """
create schema shop; create schema reports; create schema `other-proj.shop`;
create table shop.orders as select * from unnest([
  struct(1 as id, 10 as customer_id, 25.0 as amount, timestamp '2026-01-01 10:00:00' as sold_at,
         [struct('pen' as sku, 2 as quantity), ('ink', 1)] as items),
  (2, 10, 40.0, timestamp '2026-01-02 11:00:00', [('pad', 4)]),
  (3, 20, 5.5, timestamp '2026-01-02 12:00:00', [('pen', 1)]),
  (4, null, 70.0, timestamp '2026-02-03 13:00:00', [('ink', 7)])]);
create table shop.order as select * from shop.orders;
create table shop.customers as select * from unnest([
  struct(10 as id, 'north' as region), (20, 'south'), (30, 'south')]);
create table `other-proj.shop.orders` as select 9 as id, 900.0 as amount;
create table reports.appended as select 99 as id, 1.0 as amount;
create table reports.new_only as select 2 as id, 40.0 as amount;
create table reports.swapped as select 99 as customer_id, 98 as id;
create table reports.counted as select 'west' as region, 7 as customers;
create table reports.positional as select 99 as one, 98 as two;
create table reports.upserted as select * from unnest([
  struct(10 as customer, 0.0 as total), (77, 7.0), (null, 1.0)]);
create table reports.by_row as select * from unnest([
  struct(10 as id, 'old' as region), (77, 'kept')]);
create table reports.two_keys as select * from unnest([
  struct(1 as id, date '2026-01-01' as day, 0.0 as doubled), (1, date '2025-01-01', 3.0)]);
"""


class Case(NamedTuple):
    """Writes reports.<its name>. `views` counts the steps that can stand alone."""

    sql: str
    views: int = 0
    write: str | None = "truncate"
    options: tuple[str, ...] = ()


CASES = {
    "plain": Case("select id, amount from shop.orders where amount > 10 -- dear ones"),
    "steps": Case(
        """-- Revenue by region.
WITH
  -- Only orders with a customer.
  known AS (
    SELECT customer_id, amount /* gross */
    FROM `test-proj.shop.orders`
    WHERE customer_id IS NOT NULL
  ),
  totals AS (SELECT customer_id, SUM(amount) AS total FROM known GROUP BY 1)
SELECT region, SUM(totals.total) AS revenue
FROM totals JOIN test-proj.shop.customers ON customers.id = totals.customer_id
GROUP BY region;  -- The end.
""",
        views=2,
    ),
    "chained": Case("select sum(revenue) as revenue from reports.steps"),
    "subqueries": Case(
        """select c.region, big.n from (select id, region from shop.customers) c
        join(select customer_id, count(*) n from (select * from shop.orders where amount > 20)
        group by 1)big on big.customer_id = c.id""",
        views=3,
    ),
    "shadowed": Case(
        """with orders as (select id, amount from shop.orders where id < 4),
        top as (with orders as (select id * 10 as id from orders) select max(id) as id from Orders)
        select orders.id, top.id as top_id,
        (with top as (select -id as id from top) select id + orders.id from top) as own
        from orders, top""",
        views=4,
    ),
    "same_name": Case(
        """select id, amount from shop.orders
        union all select orders.id, orders.amount from `other-proj`.shop.orders"""
    ),
    "arrays": Case(
        """with sold as (select id, items from shop.orders)
        select sold.id, item.sku, position, (select sum(quantity) from sold.items) as units
        from sold, sold.items as item with offset as position""",
        views=1,
    ),
    "correlated": Case(
        """select id, (select max(amount) from (
            select amount from shop.orders o where o.customer_id = customers.id)) as best
        from shop.customers where exists (select 1 from shop.orders where region = 'north')"""
    ),
    "unfit_columns": Case(
        """with both_ids as (
          select * from shop.orders o join shop.customers c on c.id = customer_id),
        regions as (select region from both_ids),
        fine as (select 1 as one),
        twice as (select id, id, amount from shop.orders)
        select (select count(*) from regions) + one as n, amount
        from twice, fine, (select max(id), 1 as x from shop.orders)""",
        views=1,
    ),
    "comma_first": Case(
        """with a as (select id from shop.customers)
        ,b as (select count(*), 5 as five from a)
        ,c as (select max(id) as id from a)
        select five, id from b cross join c""",
        views=2,
    ),
    "ranked": Case(
        """with ranked as (
          select * except (items), row_number() over (order by amount desc) as place
          from shop.orders),
        cheapest as (select id from shop.orders order by amount limit 3)
        select id, place from ranked join cheapest using (id) order by place limit 2""",
        views=2,
    ),
    "pivoted": Case(
        """with sales as (select region, id from shop.customers)
        select * from sales pivot (count(id) for region in ('north', 'south'))""",
        views=1,
    ),
    "set_operations": Case(
        """with ids as (select id from shop.customers)
        (select id from ids) except distinct
        (select customer_id from ((select customer_id from shop.orders) union all (select 5)))""",
        views=2,
    ),
    "template_text": Case(
        r'''# it's ${not} code {{ nor }} this: config { `x
---
/* C:\users\x ${a} {% raw %} {# */
with texts as (
    select '${ref("x")}' as a, "${1 + 1} `tick`" as b, r'\d+\'\\' as c, -- \unicode {{ x }}
    '{{ this }} {% if %} {# note #} {{{' as d, """one \""" ${two}
    ---
    js { 'three' }""" as e, 'tab\there \u00e9 é' as `f`
)
select * from texts
---
''',
        views=1,
    ),
    "created": Case(
        """/* Rebuilt nightly. */ create or replace table reports.created
        partition by date(sold_at) -- by day
        cluster by customer_id, id
        options (description = "Orders {{ x }} ${y}\\n'quoted' `z` }",
          labels = [("cost-center", "fin")])
        as (with dear as (select id, customer_id, sold_at from shop.orders) select * from dear)""",
        views=1,
        write=None,
    ),
    "monthly": Case(
        "select id, date(sold_at) as day from shop.orders",
        options=("--partition-by", "date_trunc(day, month)", "--cluster-by", "id"),
    ),
    "daily": Case(
        """create or replace table reports.daily partition by day cluster by id
        as select id, date(sold_at) as day from shop.order""",
        write=None,
    ),
    "recursive_days": Case(
        """with recursive n as (select 1 as i union all select i + 1 from n where i < 3)
        select i, id from n join (select id from shop.orders) on id = i""",
        views=1,
    ),
    "appended": Case("select amount, id from shop.orders", write="append"),
    "new_only": Case(
        """insert into reports.new_only (id, amount)
        with seen as (select max(id) as last from reports.new_only),
        paid as (select id, amount from shop.orders)
        select id, amount from paid, seen where id > last""",
        views=1,
        write=None,
    ),
    "swapped": Case(
        "insert reports.swapped (id, customer_id) select customer_id, id from shop.orders",
        write=None,
    ),
    "counted": Case(
        """insert into `test-proj.reports.counted` (region, customers)
        select upper(region), count(*) from shop.customers group by 1""",
        write=None,
    ),
    "positional": Case(
        "insert into reports.positional select id as two, customer_id as one from shop.orders",
        write=None,
        options=("--columns", "one,two"),
    ),
    "upserted": Case(
        """merge reports.upserted t
        using (select customer_id, sum(amount) as total from shop.orders group by 1) s
        on t.customer = s.customer_id -- one row a customer
        when matched then update set total = s.total
        when not matched then insert (customer, total) values (customer_id, total)""",
        views=1,
        write=None,
    ),
    "by_row": Case(
        """merge into reports.by_row using (select id, region from shop.customers) as fresh
        on fresh.id = by_row.id
        when not matched by target then insert row
        when matched then update set by_row.region = fresh.region""",
        views=1,
        write=None,
        options=("--columns", "id,region"),
    ),
    "two_keys": Case(
        """merge reports.two_keys T using shop.orders S on (T.id = S.id and T.day = date(S.sold_at))
        when matched then update set doubled = S.amount * 2
        when not matched then insert (id, day, doubled) values (S.id, date(sold_at), amount * 2)""",
        write=None,
    ),
}


def arguments(name):
    case = CASES[name]
    writes = ("--destination", f"reports.{name}", "--write", case.write) if case.write else ()
    return ("--project", PROJECT, *writes, *case.options)
