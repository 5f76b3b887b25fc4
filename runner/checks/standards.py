"""`check standards`: present ledger_violations, which holds the rules."""

from collections import Counter

from runner.checks.markdown import code, table
from runner.console import counted, note
from runner.errors import BadInput, Failure
from runner.output import print_rows
from runner.warehouses.base import Warehouse

_SCREEN_ROWS = 200
_NO_GOLD = (
    "No table is gold, so nothing was checked. Ingest a manifest or compilation, tag its shared "
    "tables `gold` or set gold_tags, gold_datasets or gold_names, then build."
)


def check_standards(warehouse: Warehouse, team: str | None, output_format: str) -> None:
    of_team = "(@team = '' or lower(team) = lower(@team))"
    gold = warehouse.rows(
        f"select team, count(*) as table_count from {warehouse.gold('dictionary')} "
        "where is_gold and column_name is null group by team order by team"
    )
    checked = sum(
        row["table_count"] for row in gold if not team or row["team"].lower() == team.lower()
    )
    if gold and not checked:
        teams = ", ".join(row["team"] for row in gold)
        raise BadInput(f"team `{team}` has no gold table: these do: {teams}")
    rows = warehouse.query(
        f"select * from {warehouse.gold('violations')} where {of_team} "
        "order by team, table_name, rule",
        team=team or "",
    )
    failing = len(set(rows["table_name"].to_pylist()))
    summary = (
        f"{counted(len(rows), 'violation')} in {failing:,} of {counted(checked, 'gold table')}."
        if checked
        else _NO_GOLD
    )
    has_passed = checked and not failing

    headline = rows.select(["team", "table_name", "rule", "action"])
    if output_format == "markdown":
        print(f"### Standards: {'passed' if has_passed else 'failed'}\n\n{summary}")
        if failing:
            cells = [list(map(code, row.values())) for row in headline.to_pylist()]
            print("\n" + table(["Team", "Table", "Rule", "To do"], cells))
    elif output_format != "table":
        print_rows(rows, output_format)
    elif failing:
        print_rows(headline.slice(0, _SCREEN_ROWS), output_format)
        if len(rows) > _SCREEN_ROWS:
            counts = Counter(rows["team"].to_pylist())
            by_team = ", ".join(f"{name} {count:,}" for name, count in counts.items())
            note(f"The first {_SCREEN_ROWS} of {by_team}. For more, use --team or --format csv.")
    if not has_passed:
        raise Failure(summary)
    note(summary)
