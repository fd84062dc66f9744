"""A moment in a GM's own words, such as «вчера в 21:00» or «до пятницы»."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from roundkeeper import clock
from roundkeeper.config.times import parse_duration, parse_last_moment, parse_moment

_DAYS_BACK = {"сегодня": 0, "today": 0, "вчера": 1, "yesterday": 1, "позавчера": 2, "завтра": -1, "tomorrow": -1}
_DAYS_BACK |= {"послезавтра": -2}
_WEEKDAYS = (
    *("понедельника?|пн|mon(day)?", "вторника?|вт|tue(sday)?", "сред[ауы]|ср|wed(nesday)?", "четверга?|чт|thu(rsday)?"),
    *("пятниц[ауы]|пт|fri(day)?", "суббот[ауы]|сб|sat(urday)?", "воскресень[ея]|вс|sun(day)?"),
)
_MONTHS = (
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "january february march april may june july august september october november december",
)
_YEAR = r"(?: (?P<year>\d{4})(?: ?(?:г\.?|года))?)?"
_DATES = (
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)(?:\.(?P<year>\d{4}|\d\d)(?: ?г\.?)?)?",
    r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)",
    rf"(?P<day>\d\d?)(?:-?го|st|nd|rd|th)? (?P<month>[^\W\d]{{3,9}})\.?{_YEAR}",
    rf"(?P<month>[a-z]{{3,9}})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?{_YEAR}",
)
_CLOCK = (
    r"(?P<at>(?:в|at) )?(?P<hour>\d\d?)(?:(?P<mark>[:.-])(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
    r"(?: ?(?:ч|час|часа|часов))?(?: ?(?P<half>утра|дня|вечера|ночи|am|pm))?"
)


def read_time(text: str, zone: ZoneInfo) -> datetime | None:
    """Such as «вчера в 21:00», «27 декабря» or «2 часа назад». Every word must be understood.

    A day that is not named in full is the latest such day, and one with no time begins at midnight.
    """
    if moment := parse_moment(text, zone):
        return moment
    now = clock.now().astimezone(zone).replace(microsecond=0)
    words = " ".join(text.casefold().replace(",", " ").split())
    words = re.sub(r"^(?:с|со|from|since) ", "", words)
    if words in ("сейчас", "now"):
        return now
    return _plausible(lambda: _ago(text, now) or _day_and_clock(words, now, ahead=False))


def read_deadline(text: str, zone: ZoneInfo) -> datetime | None:
    """As `read_time`, but a day that is not named in full is the next such day, and one with no time ends it."""
    text = re.sub(r"(?i)^(?:до|к|until|till|by) ", "", " ".join(text.split()))
    now = clock.now().astimezone(zone).replace(microsecond=0)
    words = " ".join(text.casefold().replace(",", " ").split())
    return parse_last_moment(text, zone) or _plausible(lambda: _day_and_clock(words, now, ahead=True))


def _plausible(read: Callable[[], datetime | None]) -> datetime | None:
    try:
        moment = read()
    except (ValueError, OverflowError):
        return None
    return moment if moment and clock.is_plausible(moment) else None


def _ago(text: str, now: datetime) -> datetime | None:
    found = re.fullmatch(r"(.+) (?:назад|ago)", " ".join(text.casefold().split()))
    span = parse_duration(found[1]) if found else None
    return None if span is None else (now.astimezone(UTC) - span).astimezone(now.tzinfo)


def _day_and_clock(words: str, now: datetime, *, ahead: bool) -> datetime | None:
    today = now.date()
    if day := _day(words, today, ahead):
        return datetime.combine(day, time(23, 59, 59) if ahead else time(), now.tzinfo)
    # Alone, «21.10» is a date, and «21» a post's number.
    if (alone := re.fullmatch(_CLOCK, words)) and (alone["mark"] == ":" or alone["at"] or alone["half"]):
        moment = datetime.combine(today, _time(alone), now.tzinfo)
        if ahead:
            return moment if moment > now else moment + timedelta(days=1)
        return moment if moment <= now else moment - timedelta(days=1)
    for layout in (rf"(?P<day>.{{2,40}}?) {_CLOCK}", rf"{_CLOCK} (?P<day>.{{2,40}})"):
        if (found := re.fullmatch(layout, words)) and (day := _day(found["day"], today, ahead)):
            return datetime.combine(day, _time(found), now.tzinfo)
    return None


def _time(found: re.Match[str]) -> time:
    hour, half = int(found["hour"]), found["half"]
    if half and hour <= 12:
        is_late = half in ("дня", "вечера", "pm") or (half == "ночи" and 9 <= hour < 12)
        hour = hour % 12 + 12 * is_late
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _day(words: str, today: date, ahead: bool) -> date | None:
    if words in _DAYS_BACK:
        return today - timedelta(days=_DAYS_BACK[words])
    for weekday, names in enumerate(_WEEKDAYS):
        if re.fullmatch(rf"(?:в |во |on )?(?:{names})", words):
            back = (today.weekday() - weekday) % 7
            return today + timedelta(days=-back % 7 if ahead else -back)
    for layout in _DATES:
        if (found := re.fullmatch(layout, words)) and (month := _month(found["month"])):
            day, year = int(found["day"]), found["year"]
            if year:
                return date(int(year) + 2000 * (len(year) == 2), month, day)
            # Within the coming week it is a fight that is about to start, and not one of a year ago.
            # Nor is a deadline a little way back one of next year.
            latest = today + timedelta(days=182 if ahead else 7)
            return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day)
    return None


def _month(name: str) -> int | None:
    if name.isdecimal():
        return int(name)
    numbered = (pair for names in _MONTHS for pair in enumerate(names.split(), 1))
    return next((number for number, month in numbered if month.startswith(name)), None)
