"""Where a fight starts, as a GM types it."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from roundkeeper.config.worded_times import read_time
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin, without_session

# A number, or an id as either of dm.am's engines has them.
_POST_ID = re.compile(r"(?i)\d{1,12}(?:\+\d+)?|\d{6}-\d{4}-[0-9a-f]{6}(?:-\d+)?|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}")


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
