"""What to generate."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

PACIFIC = ZoneInfo("America/Los_Angeles")


@dataclass(frozen=True)
class Scenario:
    """Equal scenarios give equal files.

    When `jobs` is too few for the company's schedule, runs are left out at random, and planted
    incidents blur. 600 jobs a day, and 3 a day per node, are enough.
    """

    jobs: int = 50_000
    nodes: int | None = None  # Models and tests; by default as many as suit `jobs`.
    days: int = 60
    seed: int = 1
    as_of: datetime = field(default_factory=lambda: datetime.now(UTC))
    incidents: bool | Collection[str] = True  # All kinds, none, or those named.
    cause: str | None = None  # One reason for the last day to differ from a week before.

    # Awkward inputs, for benchmarks.
    hashes: bool = True
    extra_sql_bytes: int = 0
    extra_labels: int = 0
    distinct_queries: bool = False
    huge_day: bool = False  # The last day holds as many jobs by people as all the others.

    @property
    def node_count(self) -> int:
        return self.nodes or min(5_000, max(30, self.jobs // self.days // 5))

    def date_of(self, day: int) -> date:
        """Day 0 is the first, and day `days - 1` is the last whole Pacific day before `as_of`."""
        return self.as_of.astimezone(PACIFIC).date() + timedelta(day - self.days)

    def midnight(self, day: int) -> int:
        """When a day begins, in seconds since the epoch."""
        return int(datetime.combine(self.date_of(day), time(), PACIFIC).timestamp())
