"""What the GM should know of a read that succeeded."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from roundkeeper.config.times import parse_moment
from roundkeeper.failures import message_of
from roundkeeper.fights.fight import Fight
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_scraper.protocol import Reading

_WESTMOST_ZONE = timedelta(hours=-10)


def warnings_of(fight: Fight, readings: Iterable[Reading], face: str = "") -> dict[str, str]:
    """Each warning's message, by its code."""
    found = (one for reading in readings for one in (*reading.warnings, *_doubted_start(fight, reading)))
    return {one.code: message_of(fight.config.language, one, face) for one in found}


def _doubted_start(fight: Fight, reading: Reading) -> Iterator[ProblemError]:
    """The thread ends with a player's post that is before the start only if the forum's zone was guessed right."""
    zone, last = fight.config.zone, reading.posts[-1] if reading.posts else None
    if not reading.zone_assumed or not last or last.gm or not last.posted:
        return
    first = fight.ledger.first_round()
    is_first_round = first is None or fight.ledger.open_round().number == first
    if is_first_round and (start := parse_moment(fight.settings.start, zone)):
        widest_error = (start.astimezone(zone).utcoffset() or timedelta()) - _WESTMOST_ZONE
        if start - widest_error <= last.posted < start.replace(second=0, microsecond=0):
            yield ProblemError("round.zone_assumed", zone=str(zone))
