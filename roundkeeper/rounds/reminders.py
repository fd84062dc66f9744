"""When a round's reminders go.

A time is spent once any reminder has gone at or after it. So each goes once, several that are overdue make one post,
and a moved deadline repeats nothing that is past.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

# A reminder goes with a poll, so one that must go before the night leaves room for a few.
BEFORE_NIGHT = timedelta(minutes=30)
# A morning that is nearer than this to the deadline is too late to be of use.
TIME_TO_ANSWER = timedelta(hours=1)
# A time that comes this soon after a reminder, or after the round's opening, would only repeat it.
TOO_SOON = timedelta(minutes=30)


@dataclass(frozen=True)
class Night:
    """The quiet hours, by the wall clock of a zone. Moments are given back in UTC, where they subtract truly."""

    begins: time
    ends: time
    zone: ZoneInfo

    def covers(self, moment: datetime) -> bool:
        wall = moment.astimezone(self.zone).time()
        return self.begins <= wall < self.ends if self.begins < self.ends else not self.ends <= wall < self.begins

    def morning_after(self, moment: datetime) -> datetime:
        return min(one for one in self._around(moment, self.ends) if one > moment and not self.covers(one))

    def evening_before(self, moment: datetime) -> datetime:
        return max(one for one in self._around(moment, self.begins) if one <= moment) - BEFORE_NIGHT

    def _around(self, moment: datetime, wall: time) -> list[datetime]:
        """When the clocks go back, a wall time comes twice. One that they skip is taken as if they had not moved."""
        today = moment.astimezone(self.zone).date()
        walls = (datetime.combine(today + timedelta(days), wall, self.zone) for days in range(-2, 3))
        return [
            one.replace(fold=fold).astimezone(UTC)
            for one in walls
            for fold in (0, 1)
            if not fold or one.replace(fold=1).timestamp() > one.timestamp()
        ]


@dataclass(frozen=True)
class Due:
    time: datetime  # the set time that it answers for, the latest of them if several are overdue
    goes: datetime  # not before now, and not at night


def times_of(before: Iterable[timedelta], deadline: datetime, night: Night) -> list[datetime]:
    """Each set time, moved out of the night."""
    deadline = deadline.astimezone(UTC)
    return sorted({_by_day(deadline - left, deadline, night) for left in before})


def coming(times: list[datetime], deadline: datetime, night: Night, since: datetime | None, now: datetime) -> list[Due]:
    """The reminders that are still to go, if every poll succeeds. `since` is the last one, or the round's opening."""
    left = [one for one in times if since is None or one - since > min(TOO_SOON, (deadline - one) / 4)]
    goes = max(now, left[0]) if left else deadline
    if night.covers(goes):
        goes = night.morning_after(goes)
    if goes >= deadline:
        return []
    return [Due(max(one for one in left if one <= goes), goes), *coming(left, deadline, night, goes, goes)]


def _by_day(moment: datetime, deadline: datetime, night: Night) -> datetime:
    dark = next((one for one in (moment, moment + BEFORE_NIGHT) if one < deadline and night.covers(one)), None)
    if dark is None:
        return moment
    if (morning := night.morning_after(dark)) + TIME_TO_ANSWER > deadline:
        return night.evening_before(dark)
    return morning if dark == moment else moment
