"""Markdown for a pull request. Users' text goes in code spans, where it stays text."""

import re
from collections.abc import Sequence

MOST_ROWS = 50


def code(text: object) -> str:
    flat = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(text or "")).strip()[:300]
    if not flat:
        return ""
    ticks = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    padding = " " if "`" in flat else ""
    return ticks + padding + flat.replace("|", "\\|") + padding + ticks


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    shown = [header, ["---"] * len(header), *rows[:MOST_ROWS]]
    lines = [f"| {' | '.join(cells)} |" for cells in shown]
    if len(rows) > MOST_ROWS:
        lines.append(f"\nAnd {len(rows) - MOST_ROWS:,} more: `--format csv` lists them all.")
    return "\n".join(lines)
