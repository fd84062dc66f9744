"""What the pages tell of a round's reminders."""

from dataclasses import dataclass
from datetime import datetime

from roundkeeper import clock
from roundkeeper.desk.site import is_pasted
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.notes import Note, notes_of
from roundkeeper.fights.reminders import goes_by_day, made_in, night_of, timetable
from roundkeeper.rounds import markers
from roundkeeper.rounds.lateness import Late, late_in
from roundkeeper.store.approvals import Approval
from roundkeeper.store.drafts import Draft


@dataclass(frozen=True)
class Made:
    at: datetime
    state: str  # worded by the phrase `reminders.state_<state>`
    by_hand: bool
    silent: list[str]
    mending: list[str]


@dataclass(frozen=True)
class Reminders:
    hindrance: str | None  # worded by the phrase `reminders.hindrance_<hindrance>`
    coming: list[datetime]
    is_due: bool
    waits: bool  # one is on its way, and the next is not due before it has gone
    morning: datetime | None  # when that one is tried again, if it is night
    failure: str | None
    late: Late
    notes: list[Note]
    to_pass_on: list[str]  # whose notes the GM must deliver
    made: list[Made]


def reminders_of(fight: Fight, draft: Draft) -> Reminders:
    plan, now, night, pasted = timetable(fight, draft), clock.now(), night_of(fight), is_pasted(fight)
    made, notes = made_in(fight, draft.file.round), notes_of(fight, draft)
    waits = any(one.state == "approved" and goes_by_day(fight, one) for one in made)
    return Reminders(
        hindrance="manual" if pasted and plan.hindrance not in ("off", "paused") else plan.hindrance,
        coming=[one.goes for one in plan.coming],
        is_due=any(one.goes <= now for one in plan.coming),
        waits=waits,
        morning=night.morning_after(now) if waits and night.covers(now) else None,
        failure=fight.health().reminder_failure,
        late=late_in(draft.outcome),
        notes=notes,
        to_pass_on=[note.fighter for note in notes if not (note.block or (note.room and not pasted))],
        made=[_made(fight, one) for one in made],
    )


def _made(fight: Fight, approval: Approval) -> Made:
    state: str = approval.state
    if state != "published" and any(
        markers.carries(stored, approval.marker) for stored in fight.posts.touched_in(approval.round)
    ):
        state = "published"
    elif fight.approvals.is_held(approval):
        state = "held"
    silent, mending = ([name for name, how in approval.named.items() if how == kind] for kind in ("silent", "mending"))
    return Made(approval.sent or approval.approved, state, approval.due is None, silent, mending)
