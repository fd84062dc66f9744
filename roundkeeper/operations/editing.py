"""Keeps the GM's wording of a draft, from an editor that may have been open for a long while."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.edited_lines import names_in, stored_lines
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.seen import require_same_edition
from roundkeeper.fights.wording import for_forum, tidied
from roundkeeper.rounds import markers
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.rounds.lines.carrying import carried, computed, computed_text, shown_text
from roundkeeper.rounds.lines.edits import edited, stale_wordings, with_computed_taken, with_mine_kept
from roundkeeper.store.drafts import Draft
from roundkeeper.store.lines import Line
from roundkeeper.store.wordings import Wording
from roundkeeper_resolver.records.problems import BadInputError, ProblemError

LONGEST_PROSE = 200_000


@dataclass(frozen=True)
class Opened:
    """The draft as it was when the editor was opened."""

    draft_id: str
    round: int
    generated: str
    body_digest: str
    prose_digest: str

    @classmethod
    def on(cls, draft: Draft) -> "Opened":
        return cls(draft.id, draft.file.round, draft.generated, _digest(draft.body), draft.edits_digest)

    def is_edited(self, text: str) -> bool:
        return _digest(text) != self.body_digest


def save_edit(fight: Fight, opened: Opened, text: str) -> str:
    """Returns the id to approve: the new draft's if the edit is all that is new in it, or else the stale one."""
    with fight.locked():
        before = _as_opened(fight, opened, "round.edited_elsewhere", text)
        prose, base = markers.unsigned(for_forum(fight, text)), tidied(opened.generated)
        if not prose or len(prose) > LONGEST_PROSE:
            raise BadInputError("round.prose_size", most=LONGEST_PROSE)
        names = names_in(fight, before.outcome)
        stored = stored_lines(fight, fight.ledger.open_round(), before.outcome)
        after = _store(fight, edited(carried(stored, base, names) if stored else computed(base), prose, names))
        was_seen = before.id == opened.draft_id and after.outcome.as_played() == before.outcome.as_played()
        return after.id if was_seen and after.generated == base else opened.draft_id


def reset(fight: Fight, opened: Opened | None = None) -> Draft:
    """Drops the GM's edits. With `opened`, only if they are those that it showed."""
    with fight.locked():
        _as_opened(fight, opened, "desk.reset_elsewhere")
        return _store(fight, [])


def earlier_wordings(fight: Fight, draft: Draft) -> list[Wording]:
    """Those that the GM can go back to, the latest first."""
    kept = Wording.of_round(fight.db, fight.name, draft.file.round)
    return [one for one in kept if one.id != draft.edits_digest]


def restore(fight: Fight, wording_id: str | None = None, opened: Opened | None = None) -> Draft:
    """Goes back to an earlier wording, by default the latest. The one that it replaces can be restored in turn."""
    with fight.locked():
        before = _as_opened(fight, opened, "desk.restore_elsewhere")
        wanted = next((one for one in earlier_wordings(fight, before) if wording_id in (None, one.id)), None)
        if wanted is None:
            raise ProblemError("round.no_earlier_wording")
        return _store(fight, wanted.lines)


def settle(fight: Fight, *, keep: Sequence[str] = (), take: Sequence[str] = (), number: int | None = None) -> Draft:
    """For stale wordings, by id: keeps the GM's words, or takes the computed ones in their place."""
    with fight.locked():
        lines = _editable(fight, number).lines
        stale = {one.id: rewording for rewording, one in stale_wordings(lines).items()}
        if both := sorted({*keep} & {*take}):
            raise BadInputError("round.keep_or_take", id=both[0])
        if unknown := [one for one in (*keep, *take) if one not in stale]:
            raise ProblemError("round.no_stale_wording", id=unknown[0], ids=list(stale))
        for one in keep:
            lines = with_mine_kept(lines, stale[one])
        for one in take:
            lines = with_computed_taken(lines, stale[one])
        return _store(fight, lines)


def _as_opened(fight: Fight, opened: Opened | None, refusal: str, typed: str | None = None) -> Draft:
    """The draft, unless its edits are no longer those that the editor showed."""
    draft = _editable(fight, opened.round if opened else None)
    if opened and draft.edits_digest != opened.prose_digest:
        raise ProblemError(refusal, changes=[] if typed is None else changed_lines(draft.body, tidied(typed)))
    return draft


def _editable(fight: Fight, number: int | None) -> Draft:
    draft = redraft(fight)
    number = number or draft.file.round
    current = fight.ledger.open_round().number
    if number > current:  # a closing was undone, or the round before was reopened
        raise ProblemError("log.stale_round")
    if number < current or fight.approvals.pending_summary():
        raise ProblemError("round.frozen", round=number)
    require_same_edition(fight)
    return draft


def _store(fight: Fight, lines: list[Line]) -> Draft:
    is_edited = shown_text(lines) != computed_text(lines) or any(line.gone or line.rewording for line in lines)
    with fight.transaction():
        _keep_wording(fight)  # it may have come from format 1, or from the summary that is being corrected
        fight.ledger.open_round().save(fight.db, lines=lines if is_edited else [], prose=None, prose_base=None)
        return _keep_wording(fight)


def _keep_wording(fight: Fight) -> Draft:
    draft, current = redraft(fight), fight.ledger.open_round()
    if draft.edits_digest and (lines := stored_lines(fight, current, draft.outcome)):
        Wording(fight=fight.name, round=current.number, id=draft.edits_digest, lines=lines).keep_as_latest(fight.db)
    return draft


def _digest(text: str) -> str:
    return sha256(tidied(text).encode(errors="replace")).hexdigest()
