"""Recognise the MERGE statements that an incremental table with a unique key equals."""

from sqlglot import exp

from runner.errors import BadInput
from runner.migrate.columns import UNKNOWN, output_columns
from runner.migrate.plan import Write
from runner.migrate.scopes import range_name
from runner.migrate.statements import (
    Statement,
    quoted,
    refuse_bare_nulls,
    select_list,
    written_columns,
)
from runner.migrate.text import Span, Text


def read_merge(text: Text, merge: exp.Merge, table_columns: list[str]) -> Statement:
    if not merge.args.get("on"):
        raise text.refusal(merge, "a MERGE that does not parse", "it has no ON")
    source = merge.args["using"]
    update, insert = _clauses(text, merge)
    select: list[str | Span]
    if isinstance(insert.expression, exp.Tuple):
        values = insert.expression.expressions
        listed = [column.name for column in insert.this.expressions] if insert.this else []
        given = [value.name if isinstance(value, exp.Column) else UNKNOWN for value in values]
        names = written_columns(text, merge, listed, table_columns, given)
        refuse_bare_nulls(text, insert, values)
        is_default = any(value.sql().upper() == "DEFAULT" for value in values)
        if is_default or len(values) != len(names):
            raise _not_an_upsert(text, insert, "does not insert a value into each column")
        select = select_list([Span(*value.meta["value"]) for value in values], given, names)
    else:
        given = output_columns(source) if isinstance(source, exp.Subquery) else [UNKNOWN]
        names = written_columns(text, merge, [], table_columns, given)
        if len(given) != len(names) or UNKNOWN in given or not all(given):
            advice = "write INSERT (columns) VALUES (values)"
            raise text.refusal(
                merge, "INSERT ROW from a source whose columns are not listed", advice
            )
        values = [exp.column(name) for name in given]
        select = select_list([quoted(name) for name in given], given, names)

    inserted = {
        name.lower(): _meaning(value, range_name(source))
        for name, value in zip(names, values, strict=True)
    }
    key = _key(text, merge, inserted)
    updated = _updated_columns(text, merge, update, inserted)
    untouched = tuple(name for name in names if name.lower() not in {*key, *updated})
    select += ["FROM ", Span(*source.meta["with_alias"])]
    return Statement(source, select, merge.this, Write(True, tuple(map(quoted, key)), untouched))


def _not_an_upsert(text: Text, where: exp.Expr, fault: str) -> BadInput:
    advice = "an incremental table only updates or inserts whole rows by key"
    return text.refusal(where, f"a MERGE that {fault}", advice)


def _clauses(text: Text, merge: exp.Merge) -> tuple[exp.Update, exp.Insert]:
    actions = {}
    for when in merge.args["whens"].expressions:
        action = when.args["then"]
        place = when if when.find(exp.Identifier) else merge
        if when.args.get("source"):
            raise _not_an_upsert(text, place, "has WHEN NOT MATCHED BY SOURCE")
        if not isinstance(action, exp.Update | exp.Insert):
            raise _not_an_upsert(text, place, "deletes")
        if when.args.get("condition") or type(action) in actions:
            raise _not_an_upsert(text, place, "has a condition on a WHEN clause")
        actions[type(action)] = action
    update, insert = actions.get(exp.Update), actions.get(exp.Insert)
    if not isinstance(update, exp.Update) or not isinstance(insert, exp.Insert):
        raise _not_an_upsert(text, merge, "only updates" if update else "only inserts")
    return update, insert


def _meaning(value: exp.Expr, source: str) -> str:
    """A value with its spelling evened out, so that `S.Amount` equals `amount`."""

    def even(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        parts = [part.name.lower() for part in node.parts]
        is_plain = len(parts) > 1 and parts[0] == source and not node.parent_select
        return exp.column(".".join(parts[1:] if is_plain else parts))

    return (
        value.unnest().transform(even).sql("bigquery", comments=False, normalize_functions="upper")
    )


def _target_column(node: exp.Expr, qualifiers: set[str]) -> str | None:
    is_column = isinstance(node, exp.Column) and not node.text("db")
    return node.name.lower() if is_column and node.text("table").lower() in qualifiers else None


def _key(text: Text, merge: exp.Merge, inserted: dict[str, str]) -> list[str]:
    """Each condition must compare a column of the target with the value inserted into it."""
    on, source = merge.args["on"].unnest(), range_name(merge.args["using"])
    key = []
    for condition in on.flatten() if isinstance(on, exp.And) else [on]:
        sides = [condition.this, condition.expression] if isinstance(condition, exp.EQ) else []
        columns = [
            column
            for side, other in zip(sides, reversed(sides), strict=True)
            if (column := _target_column(side, {range_name(merge.this)}))
            and inserted.get(column) == _meaning(other, source)
        ]
        if not columns:
            fault = f"matches on {condition.sql('bigquery', comments=False)}, which is not a key"
            raise _not_an_upsert(text, on if on.find(exp.Identifier) else merge, fault)
        key += columns
    return key


def _updated_columns(
    text: Text, merge: exp.Merge, update: exp.Update, inserted: dict[str, str]
) -> set[str]:
    updated = set()
    for assignment in update.expressions:
        column = _target_column(assignment.this, {"", range_name(merge.this)})
        if (
            not column
            or not isinstance(assignment, exp.EQ)
            or (
                inserted.get(column)
                != _meaning(assignment.expression, range_name(merge.args["using"]))
            )
        ):
            name = next(assignment.find_all(exp.Column, bfs=False), assignment).name
            raise _not_an_upsert(text, assignment, f"updates `{name}` otherwise than it inserts it")
        updated.add(column)
    return updated
