"""Where a fight starts, as a GM types it."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from roundkeeper import clock
from roundkeeper.config.times import parse_duration, parse_moment
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin, without_session

# A number, or an id as either of dm.am's engines has them.
_POST_ID = re.compile(r"(?i)\d{1,12}(?:\+\d+)?|\d{6}-\d{4}-[0-9a-f]{6}(?:-\d+)?|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}")
_DAYS_BACK = {"сегодня": 0, "today": 0, "вчера": 1, "yesterday": 1, "позавчера": 2, "завтра": -1, "tomorrow": -1}
_WEEKDAYS = (
    *("понедельник|пн|mon(day)?", "вторник|вт|tue(sday)?", "сред[ауы]|ср|wed(nesday)?", "четверг|чт|thu(rsday)?"),
    *("пятниц[ауы]|пт|fri(day)?", "суббот[ауы]|сб|sat(urday)?", "воскресенье|вс|sun(day)?"),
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


def read_start(text: str, zone: ZoneInfo) -> datetime | str:
    """An exact time, or else a post's id or link, which the caller has yet to find. Anything else is refused."""
    text = text.strip()
    if origin(text) and len(text.split()) == 1:
        return without_session(text)
    if _POST_ID.fullmatch(text):
        return text
    if moment := read_time(text, zone):
        return moment
    raise BadInputError("setup.bad_start", value=text[:60])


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
    try:
        moment = _ago(text, now) or _day_and_clock(words, now)
    except (ValueError, OverflowError):
        return None
    return moment if moment and clock.is_plausible(moment) else None


def _ago(text: str, now: datetime) -> datetime | None:
    found = re.fullmatch(r"(.+) (?:назад|ago)", " ".join(text.casefold().split()))
    span = parse_duration(found[1]) if found else None
    return None if span is None else (now.astimezone(UTC) - span).astimezone(now.tzinfo)


def _day_and_clock(words: str, now: datetime) -> datetime | None:
    today = now.date()
    if day := _day(words, today):
        return datetime.combine(day, time(), now.tzinfo)
    # Alone, «21.10» is a date, and «21» a post's number.
    if (alone := re.fullmatch(_CLOCK, words)) and (alone["mark"] == ":" or alone["at"] or alone["half"]):
        moment = datetime.combine(today, _time(alone), now.tzinfo)
        return moment if moment <= now else moment - timedelta(days=1)
    for layout in (rf"(?P<day>.{{2,40}}?) {_CLOCK}", rf"{_CLOCK} (?P<day>.{{2,40}})"):
        if (found := re.fullmatch(layout, words)) and (day := _day(found["day"], today)):
            return datetime.combine(day, _time(found), now.tzinfo)
    return None


def _time(found: re.Match[str]) -> time:
    hour, half = int(found["hour"]), found["half"]
    if half and hour <= 12:
        is_late = half in ("дня", "вечера", "pm") or (half == "ночи" and 9 <= hour < 12)
        hour = hour % 12 + 12 * is_late
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0))


def _day(words: str, today: date) -> date | None:
    if words in _DAYS_BACK:
        return today - timedelta(days=_DAYS_BACK[words])
    for weekday, names in enumerate(_WEEKDAYS):
        if re.fullmatch(rf"(?:в |во |on )?(?:{names})", words):
            return today - timedelta(days=(today.weekday() - weekday) % 7)
    for layout in _DATES:
        if (found := re.fullmatch(layout, words)) and (month := _month(found["month"])):
            day, year = int(found["day"]), found["year"]
            if year:
                return date(int(year) + 2000 * (len(year) == 2), month, day)
            # Within the coming week it is a fight that is about to start, and not one of a year ago.
            latest = today + timedelta(days=7)
            return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day)
    return None


def _month(name: str) -> int | None:
    if name.isdecimal():
        return int(name)
    numbered = (pair for names in _MONTHS for pair in enumerate(names.split(), 1))
    return next((number for number, month in numbered if month.startswith(name)), None)
