"""A fight's reminders: those that have gone, and those to come."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from roundkeeper import clock
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import opening_of, standing
from roundkeeper.rounds import markers
from roundkeeper.rounds.lateness import late_in
from roundkeeper.rounds.reminders import Due, Night, coming, times_of
from roundkeeper.store.approvals import Approval
from roundkeeper.store.drafts import Draft
from roundkeeper.store.snapshots import restored_at

Hindrance = Literal["off", "paused", "manual", "closed", "no_deadline", "too_late", "nobody", "in_doubt"]
# While one of these stands, the round may be over on the forum.
_DOUBTS = ("maybe_closed", "unknown_marker")


@dataclass(frozen=True)
class Timetable:
    hindrance: Hindrance | None = None  # why none goes by itself, as things stand
    coming: list[Due] = field(default_factory=list)


def timetable(fight: Fight, draft: Draft) -> Timetable:
    now, settings = standing(fight), fight.settings
    if not settings.reminders:
        return Timetable("off")
    if settings.is_suspended:
        return Timetable("paused")
    if settings.publish == "manual" or not settings.polling:
        return Timetable("manual")
    if now.state in ("approved", "published") or now.correction:
        return Timetable("closed")
    if now.deadline is None:
        return Timetable("no_deadline")
    if now.deadline <= clock.now():
        return Timetable("too_late")
    if not late_in(draft.outcome):
        return Timetable("nobody")
    if any(finding.code in _DOUBTS for finding in draft.outcome.findings):
        return Timetable("in_doubt")
    night = night_of(fight)
    times = times_of(settings.reminders, now.deadline, night)
    return Timetable(coming=coming(times, now.deadline, night, _last_told(fight), clock.now()))


def night_of(fight: Fight) -> Night:
    return Night(*fight.settings.quiet_hours, fight.config.zone)


def goes_by_day(fight: Fight, approval: Approval) -> bool:
    """Once reminders are on, the retries of one that the GM made by hand keep the quiet hours too."""
    return approval.kind == "reminder" and not approval.manual and bool(approval.due or fight.settings.reminders)


def made_in(fight: Fight, number: int) -> list[Approval]:
    """The round's public reminders, less those that were dropped before anyone could have read them."""
    public = (one for one in fight.approvals.of_round(number) if one.kind == "reminder" and not one.private)
    return [one for one in public if one.state != "dropped" or fight.approvals.may_be_out(one)]


def _last_told(fight: Fight) -> datetime | None:
    """One that the GM withdrew counts, or it would come straight back. So does a restore, which forgets some."""
    current = fight.ledger.open_round()
    # The clock may have been set back since a reminder was made.
    moments = [moment for one in made_in(fight, current.number) for moment in (one.approved, one.due, one.sent)]
    # One that the GM pasted, or that went after the backup which this store was restored from.
    known = {one.marker_of(part) for one in fight.approvals.of_round(current.number) for part in range(len(one.parts))}
    moments += [one.time for one in fight.posts.of_round(current.number) if markers.notices_in(one) - known]
    return max(filter(None, [opening_of(fight, current), restored_at(fight.db), *moments]), default=None)
