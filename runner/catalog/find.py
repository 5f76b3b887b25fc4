"""`find`: search the dictionary, and say whom to ask."""

from collections.abc import Sequence

from runner.console import note
from runner.errors import BadInput
from runner.output import print_rows
from runner.warehouses.base import Warehouse

_SCREEN_ROWS = 20
_ON_SCREEN = ["table_name", "column_name", "description", "ask", "team", "reader_count"]
_OWN_NAME = "lower(coalesce(column_name, table_name))"
# A column is found by its own words, so that a table's name does not bring up all its columns.
_OWN_TEXT = f"""{_OWN_NAME} || ' ' || lower(coalesce(description, '') || case
    when column_name is null
    then ' ' || coalesce(tags, '') || ' ' || coalesce(owner, '') || ' ' || team
    else '' end)"""
_ALL_TEXT = f"lower(table_name) || ' ' || {_OWN_TEXT}"


def find_entries(
    warehouse: Warehouse, words: Sequence[str], limit: int | None, output_format: str
) -> None:
    wanted = {f"w{n}": word for n, word in enumerate(" ".join(words).lower().split())}
    if not wanted:
        raise BadInput("give a word to look for")
    if limit is None and output_format == "table":
        limit = _SCREEN_ROWS

    def holds(text: str, joiner: str) -> str:
        return f"({joiner.join(f'strpos({text}, @{name}) > 0' for name in wanted)})"

    rows = warehouse.query(
        f"""
        select
            *,
            coalesce(
                owner || ' in ' || support_channel, owner, support_channel,
                nullif(team, 'unattributed'), written_by
            ) as ask
        from {warehouse.gold("dictionary")}
        where {holds(_OWN_TEXT, " or ")} and {holds(_ALL_TEXT, " and ")}
        order by
            ends_with('.' || {_OWN_NAME}, '.' || @w0) desc, {holds(_OWN_NAME, " and ")} desc,
            is_gold desc, column_name is null desc, reader_count desc, table_name, column_name
        {"" if limit is None else f"limit {limit + 1}"}
        """,
        **wanted,
    )
    shown = rows.slice(0, limit)
    if output_format != "table":
        print_rows(shown, output_format)
    elif len(rows):
        print_rows(shown.select(_ON_SCREEN), output_format)
    if not len(rows):
        note(f"No table or column matches `{' '.join(words)}`.")
    elif len(rows) > len(shown):
        note(f"The best {limit} matches. For more, add a word or raise --limit.")
