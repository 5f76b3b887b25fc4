"""From a scheduled query to a plan."""

import logging
import re
from dataclasses import replace

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from runner.errors import BadInput
from runner.migrate.layout import field_partition, given_partition
from runner.migrate.merge import read_merge
from runner.migrate.plan import Layout, Plan, Sql, TableName, Write
from runner.migrate.scheduled import TEMPLATE, ScheduledQuery
from runner.migrate.split import Context, Splitter
from runner.migrate.statements import (
    Statement,
    quoted,
    read_create,
    read_insert,
    read_select,
    split_statements,
)
from runner.migrate.text import Span, Text, token_span

# sqlglot logs a warning for what it cannot parse, which is reported here with its line.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def convert(query: ScheduledQuery) -> tuple[Plan, list[str]]:
    """The plan, and the reason for each step that does not become a view."""
    text = Text(query.sql, query.origin)
    functions, tokens = split_statements(text)
    tree = text.parse(tokens)
    statement = _read_statement(text, tree, tokens, list(query.columns))
    destination, write = _destination(text, statement, query)
    _refuse_unwritable(text, tree, write)

    spans = [token_span(function[0], function[-1]) for function in functions]
    names = {_function_name(text, function) for function in functions}
    kept = [part for part in statement.select if isinstance(part, Span)]
    context = Context(destination, query.project, names, query.use_clock)
    splitter = Splitter(text, tree, [*spans, *kept], context)

    # Comments in the clauses that become config, such as PARTITION BY, move to the top.
    end = token_span(tokens[-1]).end
    sql: Sql = [text.comments(Span(0, end), skipping=[*spans, *kept])]
    for part in statement.select:
        sql += splitter.render(part) if isinstance(part, Span) else [part]
    sql.append("  " + text.comments(Span(end, len(text.sql))))
    prelude = "\n".join("".join(map(str, splitter.render(span))) + ";" for span in spans)
    plan = Plan(destination, write, _layout(statement, query), prelude, splitter.views, sql)
    return plan, splitter.kept_inline


def _read_statement(
    text: Text, tree: exp.Expr, tokens: list[Token], table_columns: list[str]
) -> Statement:
    if isinstance(tree, exp.Command):
        raise text.error(tokens[0].start, "does not parse as CREATE OR REPLACE TABLE … AS SELECT")
    if isinstance(tree, exp.Create):
        return read_create(text, tree)
    if isinstance(tree, exp.Insert):
        return read_insert(text, tree, table_columns)
    if isinstance(tree, exp.Merge):
        return read_merge(text, tree, table_columns)
    return read_select(text, tree, tokens)


def _function_name(text: Text, tokens: list[Token]) -> str:
    """A temporary function is carried over as text, so it must mean the same anywhere."""
    tree = text.parse(tokens)
    name, *tables = tree.find_all(exp.Table) if tree.find(exp.Table) else [None]
    if name is None or tables:
        what = "a temporary function that reads a table"
        raise text.refusal(tokens[0], what, "pass the value in as an argument")
    return name.name.lower()


def _destination(
    text: Text, statement: Statement, query: ScheduledQuery
) -> tuple[TableName, Write]:
    if TEMPLATE.search(query.destination or ""):
        raise BadInput(
            f"cannot migrate the destination template `{query.destination}`: it writes another "
            "table or partition on each run. Name one table with --destination, and keep the runs "
            "apart with a date column, --write append and --partition-by"
        )
    if statement.destination and statement.write:
        if query.destination or query.write:
            advice = "drop --destination and --write"
            raise BadInput(f"{text.origin}: the statement names its own destination: {advice}")
        path, write = text.path(statement.destination), statement.write
    elif query.destination and query.write:
        path, write = query.destination, Write(incremental=query.write == "append")
    else:
        needed = [] if query.destination else ["--destination DATASET.TABLE"]
        needed += [] if query.write else ["--write truncate or --write append"]
        problem = "a SELECT does not say where and how it writes"
        raise BadInput(f"{text.origin}: {problem}: give {' and '.join(needed)}")
    # The console and bq print project:dataset.table.
    path = re.sub(r":(?=[^.]+\.[^.]+$)", ".", path.replace("`", ""))
    if not re.fullmatch(r"([\w.:-]+\.)?\w+\.[\w -]+", path):
        raise BadInput(f"the destination `{path}` is not DATASET.TABLE or PROJECT.DATASET.TABLE")
    return TableName.parse(path, query.project), write


def _refuse_unwritable(text: Text, tree: exp.Expr, write: Write) -> None:
    for node in tree.find_all(exp.With, exp.Select):
        if isinstance(node, exp.Select) and not node.expressions:
            raise text.refusal(node, "a SELECT that does not parse", "it lists no columns")
        if isinstance(node, exp.With) and node.recursive and write.incremental:
            raise text.refusal(
                node,
                "a recursive CTE that appends or merges",
                "both tools would put it in a subquery, where BigQuery allows none",
            )


def _layout(statement: Statement, query: ScheduledQuery) -> Layout:
    layout = statement.layout
    if (query.partition_by and layout.partition) or (query.cluster_by and layout.cluster_by):
        raise BadInput("the statement has its own PARTITION BY or CLUSTER BY: drop the option")
    partition = layout.partition
    if query.partition_by:
        partition = given_partition(query.partition_by, statement.query)
    elif query.partition_field:
        partition = field_partition(query.partition_field, query.granularity, statement.query)
    key = {"kms_key_name": query.kms_key_name} if query.kms_key_name else {}
    return replace(
        layout,
        partition=partition,
        cluster_by=layout.cluster_by or tuple(map(quoted, query.cluster_by)),
        options=key | layout.options,
    )
