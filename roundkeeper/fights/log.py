"""Enters a decision in the fight's log, and takes one back.

An operation holds the fight's lock, and does its storing inside `recorded`:

    with fight.locked(), recorded(fight, "take", post=reference):
        fight.posts.move(...)

Every row that the block changes, in any table, is noted, so `take_back` needs no code for each kind.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from roundkeeper import clock
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.seen import require_finding, require_nothing_unseen, require_same_edition
from roundkeeper.fights.timeline import return_strays
from roundkeeper.rounds.effects import effect_of, finding_named
from roundkeeper.store.decisions import Entry
from roundkeeper.store.drafts import Draft
from roundkeeper.store.journal import ChangedSinceError, RowChange, is_noting, noting, put_back
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.records.rulings import Dismiss, Undo, not_undone
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_templates.render import Voice


@contextmanager
def recorded(fight: Fight, kind: str, /, **params: Any) -> Iterator[dict[str, Any]]:
    """One transaction and one entry, worded by the phrase `entry.<kind>` in log.toml.

    The block may add to the `params` of that phrase, which it is given.
    A block that stores nothing leaves no entry, and one inside another is part of the outer one.
    """
    with fight.transaction():
        if is_noting(fight.db):
            yield params
            return
        before = draft_before(fight)
        require_same_edition(fight)
        require_finding(fight, before)
        made_in = fight.ledger.open_round().number
        with noting(fight.db) as changes:
            yield params
        fight.effect = effect_since(fight, before)
        if all(change.is_passing for change in changes):
            return
        current = fight.ledger.open_round()
        added = [change for change in changes if _adds_ruling(change) and change.key["round"] == made_in]
        entry = Entry(
            fight=fight.name,
            number=Entry.last_number(fight.db, fight.name) + 1,
            round=current.number,
            edition=current.edition,
            made=clock.now(),
            kind=kind,
            params=params,
            rulings=[str(change.key["number"]) for change in added],
            made_in=made_in,
            published=fight.approvals.last_published(),
            effect=fight.effect,
            # A stored ruling is never removed, in any round: the next one would take an id that is in use.
            changes=[change for change in changes if not _adds_ruling(change)],
        )
        require_nothing_unseen(fight, entry, before)
        dismissed = {one.finding for one in fight.ledger.rulings(made_in) if isinstance(one, Dismiss)}
        named = {one.id: finding_named(one) for one in before.outcome.findings if one.id in dismissed}
        entry.save(fight.db, dismissed=named)


@contextmanager
def taking_back(fight: Fight) -> Iterator[None]:
    """One transaction around an undo, which has an effect like any decision but leaves no entry."""
    with fight.transaction():
        before = draft_before(fight)
        require_same_edition(fight)
        yield
        fight.effect = effect_since(fight, before)


def last_entry(fight: Fight, kind: str) -> Entry | None:
    """The latest of its kind that stands, among those after which the present round was open."""
    entries = Entry.of_round(fight.db, fight.name, fight.ledger.open_round().number)
    return next((entry for entry in reversed(entries) if entry.kind == kind and not entry.undone), None)


def take_back(fight: Fight, entry: Entry) -> None:
    """Puts back all that it stored, or refuses if any of that has changed since. It goes inside `taking_back`."""
    with fight.transaction():
        put_back_changes(fight, entry)
        stored = fight.ledger.rulings(entry.made_in)
        undone = {one.id for one in stored if not isinstance(one, Undo)} - {one.id for one in not_undone(stored)}
        for ruling in reversed([one for one in entry.rulings if one not in undone]):
            undo_ruling(fight, entry.made_in, ruling)
        return_strays(fight)
        entry.save(fight.db, undone=True)
        fight.drafts.outdate()


def put_back_changes(fight: Fight, entry: Entry) -> None:
    """All that it stored but its rulings."""
    try:
        put_back(fight.db, entry.changes)
    except ChangedSinceError:
        raise ProblemError("log.changed_since", id=entry.id, later=_in_the_way(fight, entry)) from None


def undo_ruling(fight: Fight, number: int, ruling_id: str) -> None:
    """A ruling stays in its round's list, so that no id is ever given twice."""
    place = len(fight.ledger.rulings(number)) + 1
    fight.ledger.add_ruling(number, place, Undo(id=str(place), ruling=ruling_id))


def draft_before(fight: Fight) -> Draft:
    """The last draft that could be made, since a decision may be what mends a round that no longer resolves."""
    try:
        return redraft(fight)
    except ProblemError:
        if (kept := fight.drafts.draft()) is None:
            raise
        return kept


def effect_since(fight: Fight, before: Draft) -> list[str]:
    return effect_between(fight, before, redraft(fight))


def effect_between(fight: Fight, before: Draft, after: Draft) -> list[str]:
    old, new = ruleset_of(before.file), ruleset_of(after.file)
    voice = Voice(fight.language, new.templates, fight.templates, {**old.labels, **new.labels})
    events = effect_of(before, after, fight.config.shown)
    return [voice.words(f"changed.{one.code}", actor=one.actor, **one.params) for one in events]


def _adds_ruling(change: RowChange) -> bool:
    return change.table == "rulings" and change.before is None


def _in_the_way(fight: Fight, entry: Entry) -> list[str]:
    later = Entry.standing_after(fight.db, fight.name, entry.number)
    return [one.id for one in later if any(a.overlaps(b) for a in one.changes for b in entry.changes)]
