"""The reminders' settings, as a GM types them and as the config keeps them."""

import re
from datetime import timedelta

from roundkeeper.config.settings import MOST_MISSED, MOST_REMINDERS, FightSettings
from roundkeeper.config.times import parse_duration, parse_hours
from roundkeeper_resolver.records.problems import BadInputError

_USUAL = (timedelta(days=1), timedelta(hours=3))
_MINUTE = timedelta(minutes=1)
# A comma between digits is a decimal one.
_BETWEEN_TIMES = re.compile(r"(?<!\d),|,(?!\d)|;|\s(?:и|and)\s")


def suggested(settings: FightSettings) -> list[timedelta]:
    """Those that leave the first half of the round in peace."""
    if settings.deadline is None:
        return list(_USUAL)
    return [one for one in _USUAL if one <= settings.deadline / 2] or [
        max(settings.deadline / 4 // _MINUTE, 1) * _MINUTE
    ]


def reminder_times(settings: FightSettings, typed: str) -> list[str]:
    times = set()
    for text in filter(None, map(str.strip, _BETWEEN_TIMES.split(typed))):
        if (duration := parse_duration(text.lower().removeprefix("за "))) is None or duration < _MINUTE:
            raise BadInputError("reminders.bad_time", value=text[:60])
        if settings.deadline and duration >= settings.deadline:
            raise BadInputError("reminders.too_early", value=text[:60])
        times.add(duration // _MINUTE)
    if not times:
        raise BadInputError("reminders.no_times")
    if len(times) > MOST_REMINDERS:
        raise BadInputError("reminders.too_many", most=MOST_REMINDERS)
    return [_written(minutes) for minutes in sorted(times, reverse=True)]


def quiet_hours(begins: str, ends: str) -> str:
    if (hours := parse_hours(f"{begins}-{ends}")) is None:
        raise BadInputError("reminders.bad_night")
    return "-".join(f"{one:%H:%M}" for one in hours)


def missed_limit(typed: str) -> int | None:
    if typed and not (re.fullmatch(r"[0-9]{1,3}", typed) and 1 <= int(typed) <= MOST_MISSED):
        raise BadInputError("reminders.bad_limit", most=MOST_MISSED)
    return int(typed) if typed else None


def _written(minutes: int) -> str:
    amounts = (minutes // 1440, minutes // 60 % 24, minutes % 60)
    return " ".join(f"{amount}{unit}" for amount, unit in zip(amounts, "dhm", strict=True) if amount)
