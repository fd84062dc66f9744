"""The words of a public post in mid-round: a call for rolls, which also opens a fight, or a reminder."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal

from roundkeeper import clock
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.notes import notes_of
from roundkeeper.fights.standing import standing
from roundkeeper.fights.wording import for_forum, frame_of, parts_of
from roundkeeper.rounds import markers
from roundkeeper.rounds.lateness import late_in
from roundkeeper.store.approvals import Approval, Lateness
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.bbcode import escape
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_templates.render import Frame

Announcement = Literal["call", "reminder"]


@dataclass(frozen=True)
class Posting:
    text: str
    marker: str  # with which it ends
    room: str | None = None  # one player's own; otherwise it goes where summaries do
    named: dict[str, Lateness] = field(default_factory=dict)


def announcement(fight: Fight, kind: Announcement, due: datetime | None = None) -> list[Posting]:
    """The public post as things stand, and after it a reminder's notes for private rooms.

    `due` is the set time of a reminder that goes by itself. It tells that one from an earlier one with the same words.
    """
    draft, now, current = redraft(fight), standing(fight), fight.ledger.open_round()
    if now.state in ("approved", "published") or now.correction:
        raise ProblemError("round.frozen", round=now.round)
    if kind == "reminder":
        return _reminder(fight, draft, now.deadline, str(due.timestamp()) if due else "")
    # A round that would end the fight is still open, so its secret stays where it is.
    frame = frame_of(fight, current, draft.outcome.model_copy(update={"finished": False}))
    words = fight.voice.call(draft.outcome.waiting, _with_time_left(fight, frame, now.deadline))
    # A call that waits for a moderator or a retry is still the same call, though less time is left.
    lasting = for_forum(fight, fight.voice.call(draft.outcome.waiting, frame)) + str(current.deadline or "")
    return [Posting(*_signed(fight, for_forum(fight, words), lasting))]


def announce(fight: Fight, kind: Announcement, postings: Sequence[Posting], due: datetime | None = None) -> Approval:
    """Approves each that is not on its way or out already, and returns the public one."""
    number, approvals = fight.ledger.open_round().number, fight.approvals
    known = {one.marker: one for one in approvals.of_round(number) if one.state == "approved"}
    known |= {one.marker: one for one in approvals.of_round(number) if one.private and approvals.may_be_out(one)}
    with fight.transaction():
        for one in (one for one in postings if one.marker not in known):
            added = approvals.add(number, kind, one.marker, one.text, manual=False)
            added = added.save(fight.db, due=due, private=one.room is not None, named=one.named)
            rooms = [one.room] if one.room else fight.summary_rooms
            known[one.marker] = approvals.plan(added, parts_of(fight, one.text, one.marker), rooms)
    return known[postings[0].marker]


def _reminder(fight: Fight, draft: Draft, deadline: datetime | None, occasion: str) -> list[Posting]:
    if not (late := late_in(draft.outcome)):
        raise ProblemError("approve.nobody_to_remind")
    voice, notes = fight.voice, notes_of(fight, draft)
    words = voice.reminder(draft.outcome.waiting, fight.config.shown(deadline) if deadline else None, late.mending)
    text = "\n".join([for_forum(fight, words), *(note.block for note in notes if note.block)])
    named: dict[str, Lateness] = dict.fromkeys(late.silent, "silent")
    named.update(dict.fromkeys(late.mending, "mending"))
    postings = [Posting(*_signed(fight, text, text + occasion), named=named)]
    for note in (note for note in notes if note.room):
        text = for_forum(fight, escape(voice.words("reminder.note", round=draft.file.round, text=note.text)))
        postings.append(Posting(*_signed(fight, text, f"{text}{note.room}{occasion}"), note.room))
    return postings


def _signed(fight: Fight, text: str, lasting: str) -> tuple[str, str]:
    marker = markers.notice_marker(fight.ledger.secret(), fight.ledger.open_round(), lasting)
    return markers.signed(text, marker), marker


def _with_time_left(fight: Fight, frame: Frame, deadline: datetime | None) -> Frame:
    """It is rounded, so that the words do not change while the GM reads them."""
    if deadline is None:
        return frame
    left = deadline - clock.now()
    if left <= timedelta(0):
        return replace(frame, time_allowed=None)
    step = timedelta(minutes=60 if left > timedelta(hours=3) else 5)
    return replace(frame, time_allowed=round(left / step) * step or left, deadline=fight.config.shown(deadline))
