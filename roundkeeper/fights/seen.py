"""Refuses a decision that was made on a page which no longer shows what it is about."""

from collections.abc import Sequence

from roundkeeper.fights.fight import Fight
from roundkeeper.store.decisions import Entry, Seen
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.records.rulings import Change, Draw, Redeclare, Ruling, SetOptions, TurnRuling, not_undone


def seen_now(fight: Fight) -> Seen | None:
    if fight.ledger.first_round() is None:
        return None
    current, entry = fight.ledger.open_round(), Entry.last_number(fight.db, fight.name)
    return Seen(current.number, current.edition, fight.approvals.last_published(), entry, fight.posts.last_version())


def require_same_edition(fight: Fight) -> None:
    seen, now = fight.seen, seen_now(fight)
    if seen is None or now is None:
        return
    is_same = (seen.round, seen.edition, seen.published) == (now.round, now.edition, now.published)
    # An undo followed by another closing or reopening leads to the same numbers.
    moves = [entry.kind for entry in _entries_since(fight, seen) if entry.moves_round]
    if not is_same or "close" in moves or (now.edition > 1 and moves):
        raise ProblemError("log.stale_round")


def require_no_unseen_approval(fight: Fight, state_shown: str) -> None:
    """An approval is no entry in the log, so the page tells the round's state too. The first release's did not."""
    if state_shown not in ("", "approved") and (approval := fight.approvals.pending_summary()):
        raise ProblemError("round.frozen", round=approval.round)


def require_finding(fight: Fight, draft: Draft) -> None:
    if fight.seen and fight.seen.finding and all(one.id != fight.seen.finding for one in draft.outcome.findings):
        raise ProblemError("log.stale_finding")


def require_nothing_unseen(fight: Fight, entry: Entry, before: Draft) -> None:
    """`entry` is not in the log yet, though its rulings are stored."""
    if (seen := fight.seen) is None:
        return
    since = _entries_since(fight, seen)
    overlaps = any(mine.overlaps(change) for one in since for change in one.changes for mine in entry.changes)
    # A cancelled correction takes all its decisions with it.
    if overlaps or (entry.kind == "abandon" and any(one.kind != "import" for one in since)):
        raise ProblemError("log.stale_decision", actor=None)
    standing = not_undone(fight.ledger.rulings(entry.made_in))
    unseen = {ruling for one in since if one.made_in == entry.made_in for ruling in one.rulings}
    posted = _posted_since(fight, seen, before)
    for ruling in (one for one in standing if one.id in entry.rulings):
        if any(_have_one_subject(ruling, other) for other in standing if other.id in unseen):
            raise ProblemError("log.stale_decision", actor=getattr(ruling, "actor", None))
        if isinstance(ruling, TurnRuling | Redeclare | Draw) and ruling.actor in posted:
            raise ProblemError("log.stale_post", actor=ruling.actor)


def _entries_since(fight: Fight, seen: Seen) -> Sequence[Entry]:
    return Entry.standing_after(fight.db, fight.name, seen.entry)


def _posted_since(fight: Fight, seen: Seen, draft: Draft) -> set[str | None]:
    posts = fight.posts.written_since(seen.version)
    read = {one.actor for one in draft.outcome.declarations if one.post in posts}
    return read | {post.character for post in draft.file.posts if post.id in posts}


def _have_one_subject(new: Ruling, old: Ruling) -> bool:
    if old.id in new.replaces:
        return True
    if getattr(new, "actor", None) != getattr(old, "actor", None):
        return False
    if isinstance(new, TurnRuling) and isinstance(old, TurnRuling):
        steps = {getattr(one, "step", None) for one in (new, old)}
        return new.post == old.post and (None in steps or len(steps) == 1)
    if isinstance(new, Change | SetOptions) and isinstance(old, Change | SetOptions):
        return bool(new.fields.keys() & old.fields.keys())
    is_one_of_many = new.kind in ("alias", "link", "dismiss", "join")
    return new.model_copy(update={"id": old.id}) == old if is_one_of_many else new.kind == old.kind
