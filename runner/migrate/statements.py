"""Find a scheduled query's one statement, and the query in it whose rows get written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from runner.errors import BadInput
from runner.migrate.columns import (
    UNKNOWN,
    UNNAMED,
    are_known,
    column_name,
    first_select,
    output_columns,
)
from runner.migrate.layout import declared_layout
from runner.migrate.plan import Layout, Write
from runner.migrate.text import Span, Text, span_of, token_span

_TEMPORARY_FUNCTION = re.compile(r"CREATE (OR REPLACE )?TEMP(ORARY)? (AGGREGATE )?FUNCTION ")
_SUPPORTED = re.compile(r"SELECT|WITH|\(|INSERT|MERGE|CREATE OR REPLACE TABLE (?!FUNCTION )")
_SCRIPT_WORDS = {"BEGIN", "CALL", "DECLARE", "EXECUTE", "FOR", "IF", "LOOP", "SET", "WHILE"}
_OTHER_STATEMENT = re.compile(
    r"CREATE( OR REPLACE| TEMP\w*| MATERIALIZED| EXTERNAL| SNAPSHOT)* \w+( IF NOT EXISTS)?"
    r"|ALTER|ASSERT|DELETE|DROP|EXPORT|GRANT|LOAD|REVOKE|TRUNCATE|UPDATE"
)


@dataclass(frozen=True)
class Statement:
    """`select` is the query to write, as new text and spans of the old."""

    query: exp.Expr
    select: list[str | Span]
    destination: exp.Table | None = None
    write: Write | None = None
    layout: Layout = field(default_factory=Layout)


def split_statements(text: Text) -> tuple[list[list[Token]], list[Token]]:
    """The tokens of each temporary function, and those of the statement that follows them."""
    _refuse_other_dialects(text)
    groups = groupby(text.tokens, lambda token: token.token_type == TokenType.SEMICOLON)
    statements = [list(tokens) for is_separator, tokens in groups if not is_separator]
    functions = []
    while statements and _TEMPORARY_FUNCTION.match(_opening(statements[0])):
        functions.append(statements.pop(0))
    if not statements:
        raise BadInput(f"{text.origin}: holds no query")
    first, opening = statements[0][0], _opening(statements[0])
    if len(statements) > 1 or opening.split()[0] in _SCRIPT_WORDS:
        raise text.refusal(
            statements[:2][-1][0],
            "a script",
            "only one statement, after any temporary functions, becomes a table",
        )
    if not _SUPPORTED.match(opening):
        if kind := _OTHER_STATEMENT.match(opening):
            supported = "SELECT, CREATE OR REPLACE TABLE … AS, INSERT … SELECT and MERGE"
            raise text.refusal(first, kind[0], f"only {supported} build a table run after run")
        raise text.error(first.start, f"does not parse: no statement starts with `{first.text}`")
    return functions, statements[0]


def _opening(tokens: list[Token]) -> str:
    return " ".join(token.text.upper() for token in tokens[:8])


def _refuse_other_dialects(text: Text) -> None:
    rewrite = "rewrite it in standard GoogleSQL"
    if re.match(r"\s*#\s*legacysql\b", text.sql, re.I):
        raise text.error(text.sql.index("#"), f"cannot migrate legacy SQL: {rewrite}")
    for before, token in pairwise(text.tokens):
        if token.token_type == TokenType.PIPE_GT:
            raise text.refusal(token, "pipe syntax", "rewrite it with SELECT")
        if before.token_type in (TokenType.FROM, TokenType.JOIN) and re.match(
            r"\[[\w.:-]+\.\w+\]|\(?\s*TABLE_(DATE_RANGE|QUERY)",
            text.sql[token.start : token.start + 300],
            re.I,
        ):
            raise text.refusal(token, "legacy SQL", rewrite)


def read_select(text: Text, tree: exp.Expr, tokens: list[Token]) -> Statement:
    if not isinstance(tree, exp.Query):
        raise text.error(tokens[0].start, "does not parse as a query")
    # A scheduled query makes up names such as f0_ and id_1. CREATE TABLE does not.
    select = first_select(tree)
    columns = [] if select.args.get("kind") else select.expressions
    names = [name for name in output_columns(tree) if name not in (UNNAMED, UNKNOWN)]
    if UNNAMED in map(column_name, columns) or len(set(names)) < len(names):
        advice = "give each the name that it has in the destination"
        raise text.refusal(select, "a result with unnamed or repeated columns", advice)
    return Statement(tree, [token_span(tokens[0], tokens[-1])])


def read_create(text: Text, create: exp.Create) -> Statement:
    if not isinstance(create.expression, exp.Query):
        raise text.refusal(create, "CREATE TABLE without AS SELECT", "it writes no query's rows")
    if not isinstance(create.this, exp.Table):
        advice = "drop the list, and name and cast the columns in the query"
        raise text.refusal(create, "CREATE TABLE with a column list", advice)
    query, layout = create.expression, declared_layout(text, create)
    return Statement(query, [span_of(query)], create.this, Write(incremental=False), layout)


def read_insert(text: Text, insert: exp.Insert, table_columns: list[str]) -> Statement:
    """INSERT matches columns by position, and both tools match them by name."""
    query = insert.expression
    if not isinstance(query, exp.Query):
        raise text.refusal(insert, "INSERT … VALUES", "write it as INSERT … SELECT")
    is_listed = isinstance(insert.this, exp.Schema)
    given = output_columns(query)
    listed = [column.name for column in insert.this.expressions] if is_listed else []
    names = written_columns(text, insert, listed, table_columns, given)
    if not query.find(exp.SetOperation):
        refuse_bare_nulls(text, insert, first_select(query).expressions)
    select: list[str | Span] = [span_of(query)]
    if not are_known(given):
        # An empty first branch names columns by position, whatever the query calls them.
        nulls = select_list(["NULL"] * len(names), [UNNAMED] * len(names), names)
        select = [*nulls, "FROM UNNEST([1])\nWHERE FALSE\nUNION ALL (\n", *select, "\n)"]
    elif given != [name.lower() for name in names]:
        select = [*select_list(list(map(quoted, given)), given, names), "FROM (\n", *select, "\n)"]
    return Statement(query, select, insert.this.this if is_listed else insert.this, Write(True))


def written_columns(
    text: Text, insert: exp.Expr, listed: list[str], table_columns: list[str], given: list[str]
) -> list[str]:
    """The destination's columns that the `given` values go to."""
    names = listed or table_columns
    if not names:
        example = f", as in --columns {','.join(given)}" if are_known(given) else ""
        advice = f"it fills columns by position, so list the destination's in order{example}"
        raise text.refusal(insert, "an INSERT without a column list", advice)
    if omitted := {name.lower() for name in table_columns} - {name.lower() for name in names}:
        what = f"an INSERT that leaves out {', '.join(sorted(omitted))}"
        raise text.refusal(insert, what, "an incremental table writes every column")
    if are_known(given) and len(given) != len(names):
        what = f"an INSERT of {len(given)} values into {len(names)} columns"
        raise text.refusal(insert, what, "make them agree")
    return names


def refuse_bare_nulls(text: Text, insert: exp.Expr, values: list[exp.Expr]) -> None:
    if any(isinstance(value.unalias(), exp.Null) for value in values):
        advice = "outside an INSERT it is an INT64, so write CAST(NULL AS its type)"
        raise text.refusal(insert, "an inserted NULL without a type", advice)


def select_list(
    values: Sequence[str | Span], given: list[str], names: list[str]
) -> list[str | Span]:
    """A SELECT of the values, each renamed unless its `given` name is already right."""
    parts: list[str | Span] = []
    for value, old, name in zip(values, given, names, strict=True):
        alias = "" if old.lower() == name.lower() else f" AS {quoted(name)}"
        parts += [",\n  " if parts else "SELECT\n  ", value, alias]
    return [*parts, "\n"]


def quoted(name: str) -> str:
    return exp.to_identifier(name).sql("bigquery")
