"""The days that a question is about."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from runner.errors import BadInput

_EXAMPLES = "a day (2026-03-05), a month (2026-03) or a range (2026-03-01..2026-03-07)"


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __str__(self) -> str:
        if self.first == self.last:
            return f"{self.first}"
        return (
            f"{self.first:%Y-%m}" if self == month_of(self.first) else f"{self.first}..{self.last}"
        )

    @property
    def day_count(self) -> int:
        return (self.last - self.first).days + 1

    def previous(self) -> "Period":
        """What compares fairly: the same part of the month before, or else the same weekdays."""
        if self == month_of(self.first):
            return month_of(self.first - timedelta(days=1))
        shift = timedelta(weeks=-(-self.day_count // 7))
        return Period(self.first - shift, self.last - shift)

    def first_days(self, count: int) -> "Period":
        return Period(self.first, min(self.last, self.first + timedelta(days=count - 1)))


def pacific_day(moment: datetime) -> date:
    """The day on which Google bills a moment."""
    return moment.astimezone(ZoneInfo("America/Los_Angeles")).date()


def month_of(day: date) -> Period:
    return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))


def parse_period(text: str, option: str) -> Period:
    try:
        ends = [_day_or_month(end) for end in re.split(r"\.\.|/|:| to ", text, maxsplit=1)]
    except ValueError as error:
        raise BadInput(f"{option} `{text}` is not {_EXAMPLES}") from error
    if ends[0].first > ends[-1].last:
        raise BadInput(f"{option} `{text}` ends before it begins: give {_EXAMPLES}")
    return Period(ends[0].first, ends[-1].last)


def _day_or_month(text: str) -> Period:
    parts = re.fullmatch(r"(2\d{3})-(\d\d?)(?:-(\d\d?))?", text.strip())
    if not parts:
        raise ValueError(text)
    day = date(int(parts[1]), int(parts[2]), int(parts[3] or 1))
    return Period(day, day) if parts[3] else month_of(day)
