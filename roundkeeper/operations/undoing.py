"""Takes back a decision of any kind."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from roundkeeper.fights.drafting import open_round_file, redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import draft_before, take_back, taking_back, undo_ruling
from roundkeeper.operations.decisions import require_unapproved
from roundkeeper.operations.listing import Decision, decisions_of
from roundkeeper.store.decisions import RULINGS, Entry
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

# Puts back the GM's files that an entry rewrote, and rewrites them again if the undo then fails.
FilesPutBack = Callable[[Fight, Entry], AbstractContextManager[None]]


def undo(fight: Fight, decision_id: str | None, files_put_back: FilesPutBack | None = None) -> Decision:
    """With no id, the last that can be undone. A ruling that came with other changes goes together with them."""
    with fight.locked(), ExitStack() as files, taking_back(fight):
        require_unapproved(fight)
        number = fight.ledger.open_round().number
        listed = decisions_of(fight, draft_before(fight))
        wanted = _named(listed, decision_id) if decision_id else _last(listed)
        entries = [one for one in Entry.of_round(fight.db, fight.name, number) if not one.undone]
        entry = next((one for one in entries if one.id == wanted.id or _added(one, wanted.id)), None)
        if entry is None or (entry.kind == RULINGS and not entry.changes):
            undo_ruling(fight, number, wanted.id)
        else:
            _require_nothing_built_on(entry, wanted, listed)
            take_back(fight, entry)
            if files_put_back:
                files.enter_context(files_put_back(fight, entry))
        _require_later_rulings_hold(fight, wanted)
        return wanted


def _require_later_rulings_hold(fight: Fight, wanted: Decision) -> None:
    """One may rest on it, as when a newcomer has the name that a renaming freed."""
    try:
        redraft(fight)
    except BadInputError as problem:
        if problem.source or not (place := re.match(r"rulings\[(\d+)\]", problem.place)):
            raise
        resting = open_round_file(fight).rulings[int(place[1])]
        raise ProblemError("log.built_on", id=wanted.id, later=[resting.id]) from None


def _added(entry: Entry, ruling_id: str) -> bool:
    return entry.made_in == entry.round and ruling_id in entry.rulings


def _named(listed: list[Decision], typed: str) -> Decision:
    wanted = typed.strip().lower().replace("е", "e")  # a Russian keyboard's letter looks the same
    found = [one for one in listed if wanted in (one.id, *one.rulings)]
    if not found:
        raise BadInputError("round.no_ruling", standing=[one.id for one in listed if one.can_undo])
    if not found[-1].can_undo:
        raise ProblemError("log.published", id=found[-1].id)
    return found[-1]


def _last(listed: list[Decision]) -> Decision:
    """A round is often reopened to undo its last ruling, so the reopening itself comes after them all."""
    possible = sorted((one for one in listed if one.can_undo), key=lambda one: one.kind != "reopen")
    if not possible:
        raise BadInputError("round.no_ruling", standing=[])
    return possible[-1]


def _require_nothing_built_on(entry: Entry, wanted: Decision, listed: list[Decision]) -> None:
    """What was decided in a round needs that round open, and a later file holds an earlier one's posts too."""
    later = listed[listed.index(wanted) + 1 :]
    if ids := [one.id for one in later if entry.moves_round or one.kind == entry.kind == "import"]:
        raise ProblemError("log.built_on", id=wanted.id, later=ids)
