"""A Data Transfer schedule as the cron line that Dataform and dbt's schedulers take."""

import re
from datetime import datetime

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_AT = r" (?P<hour>\d\d?):(?P<minute>\d\d)"


def as_cron(schedule: str, a_run: datetime | None) -> str | None:
    """None where cron cannot say the same. An interval is counted from `a_run`."""
    schedule = re.sub(r"\s*,\s*", ",", " ".join(schedule.lower().split()))
    if found := re.fullmatch(r"every (\d+) (minutes|mins|hours)", schedule):
        minutes = int(found[1]) * (60 if found[2] == "hours" else 1)
        return _interval(minutes, a_run) if a_run and minutes else None
    if found := re.fullmatch(r"every (?P<days>[a-z,]+)" + _AT, schedule):
        days = [day[:3] for day in found["days"].split(",")]
        if days == ["day"]:
            return f"{_time(found)} * * *"
        if set(days) <= set(_DAYS):
            return f"{_time(found)} * * {','.join(str(_DAYS.index(day)) for day in days)}"
    if found := re.fullmatch(r"(?P<days>[\d,]+) of month" + _AT, schedule):
        return f"{_time(found)} {found['days']} * *"
    return None


def _time(found: re.Match[str]) -> str:
    return f"{int(found['minute'])} {int(found['hour'])}"


def _interval(minutes: int, a_run: datetime) -> str | None:
    hours, rest = divmod(minutes, 60)
    if 60 % minutes == 0:
        return f"{_steps(a_run.minute, minutes, 60)} * * * *"
    if not rest and 24 % hours == 0:
        return f"{a_run.minute} {_steps(a_run.hour, hours, 24)} * * *"
    return None


def _steps(through: int, step: int, period: int) -> str:
    return ",".join(map(str, range(through % step, period, step)))
