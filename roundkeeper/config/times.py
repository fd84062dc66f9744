"""Durations, moments and schedules as a GM writes them."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from roundkeeper import clock

LONGEST_DURATION = timedelta(days=3650)
_UNITS = {"w": 604800, "н": 604800, "d": 86400, "д": 86400, "h": 3600, "ч": 3600, "m": 60, "м": 60, "s": 1, "с": 1}
_PART = re.compile(
    r"([0-9]{1,5}(?:[.,][0-9]{1,3})?)"
    r"(weeks?|days?|hours?|minutes?|min|seconds?|sec|недел[яиью]|день|дн(?:я|ей)?|нед|час(?:а|ов)?|минут[аыу]?|мин|сек|[wdhmsндчмс])"
)
_WITH_NO_NUMBER = {"полчаса": "30m", "час": "1h", "день": "1d", "неделя": "1w", "неделю": "1w"}
_WITH_NO_NUMBER |= {"anhour": "1h", "aday": "1d", "aweek": "1w"}
_IN_WORDS = (
    *("один|одна|одну|одни|one", "два|две|двое|пар[ау]|two", "три|трое|three", "четыре|четверо|four"),
    *("пять|пятеро|five", "шесть|six", "семь|seven", "восемь|eight", "девять|nine", "десять|ten"),
    *("одиннадцать|eleven", "двенадцать|twelve"),
)
_NUMBERS = {"полтор[аы]": "1.5"} | {words: str(number) for number, words in enumerate(_IN_WORDS, 1)}
_MOMENT_FORMATS = ("%d.%m.%Y %H:%M", "%d.%m.%Y %H:%M:%S", "%d.%m.%Y")
_SCHEDULE_WORDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0"}


def parse_duration(text: str) -> timedelta | None:
    """Reads `48h`, `1d 12h` or «двое суток»."""
    text = " ".join(re.sub(r"(?<=[^\W\d])\.", " ", text.lower()).split())
    for words, number in _NUMBERS.items():
        # Only between words: «два три часа» is not 23.
        text = re.sub(rf"(^|\D )(?:{words})(?= \D)", rf"\g<1>{number}", text)
    packed = "".join(text.split()).replace("сутки", "день").replace("суток", "дня")
    packed = _WITH_NO_NUMBER.get(packed, packed)
    if not packed or _PART.sub("", packed):
        return None
    seconds = sum(float(number.replace(",", ".")) * _UNITS[unit[0]] for number, unit in _PART.findall(packed))
    return timedelta(seconds=seconds) if seconds <= LONGEST_DURATION.total_seconds() else None


def parse_hours(text: str) -> tuple[time, time] | None:
    """Reads `22:00-09:00` or `23–8`."""
    hour = r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))?"
    if not (found := re.fullmatch(rf"{hour}[-–—]{hour}", "".join(text.split()))):
        return None
    begins, ends = (time(int(found[place]) % 24, int(found[place + 1] or 0)) for place in (1, 3))
    return None if begins == ends else (begins, ends)


def parse_moment(text: str, zone: ZoneInfo) -> datetime | None:
    """Reads ISO 8601, or a time as the forum shows it. One with no offset is in `zone`."""
    moment = _moment(" ".join(text.split()), zone)
    return moment if moment and clock.is_plausible(moment) else None


def parse_last_moment(text: str, zone: ZoneInfo) -> datetime | None:
    """As `parse_moment`, but a date with no time is that day's end."""
    moment = parse_moment(text, zone)
    return moment.replace(hour=23, minute=59, second=59) if moment and re.fullmatch(r"[\d.-]+", text) else moment


def _moment(text: str, zone: ZoneInfo) -> datetime | None:
    for layout in _MOMENT_FORMATS:
        try:
            return datetime.strptime(text, layout).replace(tzinfo=zone)
        except ValueError:
            continue
    # Bare digits are a post's id, though ISO 8601 would read some of them as a date.
    if not re.match(r"(19|2[0-9])[0-9]{2}-[0-9]{2}-", text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def next_run(schedule: str, after: datetime) -> datetime | None:
    """When cron would next run `schedule`, in the zone of `after`. None if it is no five-field schedule."""
    fields = _SCHEDULE_WORDS.get(schedule.strip(), schedule)
    if len(fields.split()) != 5:
        return None
    try:
        # In the repeated hour cronsim offers a time of the hour's first turn, which is past. Times of one zone
        # compare by the wall clock, so their timestamps are compared.
        return next((run for run in CronSim(fields, after) if run.timestamp() > after.timestamp()), None)
    except (CronSimError, ValueError):
        return None
