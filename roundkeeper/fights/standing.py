"""Where a fight stands, from the store alone."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from roundkeeper import clock
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.timeline import timeline_of
from roundkeeper.store.approvals import Approval
from roundkeeper.store.decisions import Entry
from roundkeeper.store.drafts import Draft, Glance
from roundkeeper.store.fights import Round
from roundkeeper.store.posts import StoredPost

State = Literal["collecting", "ready", "approved", "published"]
# How long a finished fight that had no deadline is watched.
WATCHED_FOR = timedelta(hours=48)


@dataclass(frozen=True)
class Standing:
    round: int
    state: State  # "published" only once the fight is over: until then the next round has begun
    glance: Glance | None = None  # None until the round's first draft
    deadline: datetime | None = None
    correction: bool = False
    approval: Approval | None = None  # on its way to the forum


def standing(fight: Fight) -> Standing:
    if fight.ledger.first_round() is None:
        return Standing(fight.settings.first_round, "collecting")
    current, glance = fight.ledger.open_round(), fight.drafts.glance()
    if glance and glance.round < current.number:
        return Standing(glance.round, "published", glance)
    deadline, correction = deadline_of(fight, current), current.edition > 1
    approval = fight.approvals.pending_summary()
    is_late = deadline is not None and clock.now() >= deadline
    is_ready = correction or is_late or (glance is not None and not glance.waiting_for)
    state: State = "approved" if approval else "ready" if is_ready else "collecting"
    return Standing(current.number, state, glance, deadline, correction, approval)


def deadline_of(fight: Fight, current: Round) -> datetime | None:
    # An earlier release stored any year that the GM typed.
    if current.deadline and clock.is_plausible(current.deadline):
        return current.deadline
    if fight.settings.deadline is None:
        return None
    opening = opening_of(fight, current)
    return opening + fight.settings.deadline if opening else None


def is_watched(fight: Fight) -> bool:
    """A finished fight is polled for one more deadline, for whatever touches its last summary."""
    if standing(fight).state != "published":
        return True
    opening, last = opening_of(fight, fight.ledger.open_round()), fight.approvals.all_published_summaries()[-1]
    return clock.now() < max(opening or last.approved, last.approved) + (fight.settings.deadline or WATCHED_FOR)


def is_final(fight: Fight, entry: Entry) -> bool:
    """Whether something that was published rests on a decision. A ruling never is: a correction can undo it."""
    if entry.kind == "import" and entry.moves_round:
        return True  # it found the summary on the forum
    if entry.published == fight.approvals.last_published() and entry.edition == fight.ledger.open_round().edition:
        return False
    return entry.moves_round or any(change.table in ("posts", "versions") for change in entry.changes)


def unread_words(fight: Fight, draft: Draft) -> list[StoredPost]:
    """The players' posts with words for the GM, and that the GM has not marked as read."""
    posts = fight.posts.of_round(draft.file.round) if draft.outcome.to_the_gm else []
    return [one for one in posts if one.unseen and one.post.id in draft.outcome.to_the_gm]


def opening_of(fight: Fight, current: Round) -> datetime | None:
    return current.opened or timeline_of(fight, current.number - 1).opening(current.number)
