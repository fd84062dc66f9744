"""Resolves the open round and words it. A draft never reads the clock."""

import json
from contextlib import suppress
from functools import partial
from hashlib import sha256

from roundkeeper import __version__
from roundkeeper.config.files import read_bytes
from roundkeeper.config.rules import is_file
from roundkeeper.fights.beginning import begin, has_other_rules
from roundkeeper.fights.edited_lines import names_in, stored_lines
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.inputs import round_file
from roundkeeper.fights.owed_rolls import payment_remarks
from roundkeeper.fights.questions import own_posts
from roundkeeper.fights.rules import rules_remark
from roundkeeper.fights.wording import for_forum, frame_of
from roundkeeper.rounds import likeness, markers
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.rounds.lines.carrying import carried, computed_text, shown_text
from roundkeeper.rounds.lines.edits import stale_wordings
from roundkeeper.rounds.resolving import resolve
from roundkeeper.rounds.results import result_json
from roundkeeper.rounds.summaries import maybe_closed
from roundkeeper.store.decisions import Entry
from roundkeeper.store.drafts import Draft
from roundkeeper.store.fights import Round
from roundkeeper.store.posts import StoredPost
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Dismiss, in_force
from roundkeeper_resolver.rulesets.registry import ruleset_of


def current_draft(fight: Fight) -> Draft:
    with fight.locked():
        return redraft(fight)


def latest_draft(fight: Fight) -> Draft:
    """The one to show. It waits for no poll, but catches up with one that was killed before it could redraft."""
    if fight.drafts.key() == "":
        # Whatever stops a redraft is the poll's to report.
        with suppress(Exception), fight.locked(seconds=0):
            return redraft(fight)
    return fight.drafts.draft() or current_draft(fight)


def redraft(fight: Fight) -> Draft:
    """The open round's draft; or the frozen one, while it is being published and once the fight is over."""
    key = _circumstances(fight)
    if fight.drafts.key() == key and (draft := fight.drafts.draft()):
        return draft
    draft = _with_kept_id(fight, _drafted(fight))
    with fight.transaction():
        fight.drafts.keep(key, draft)
    return draft


def is_drafted(fight: Fight) -> bool:
    """Whether nothing has changed since the kept draft was made."""
    return fight.drafts.key() == _circumstances(fight)


def _drafted(fight: Fight) -> Draft:
    begin(fight)
    if approval := fight.approvals.pending_summary():
        return fight.approvals.draft(approval)
    current = fight.ledger.open_round()
    previous = fight.approvals.published_draft(current.number - 1)
    file = round_file(fight, current, previous, keep_agreed_rows=True)
    if previous and previous.outcome.finished and not _is_revived(fight, file):
        return _with_later_remarks(fight, previous, file)
    draft = compose(fight, current, file)
    remarks = file.remarks
    if all(remark.code != "maybe_closed" for remark in remarks) and (like := lookalikes(fight, current, draft.body)):
        remarks = [*maybe_closed(like, []), *remarks]
    if current.edition > 1:
        remarks = [*remarks, *payment_remarks(fight, current, file)]
    # A reopened round keeps its own rules, so the question waits for the next one.
    if current.edition == 1 and has_other_rules(fight):
        remarks = [*remarks, rules_remark(fight, current, draft, partial(compose, fight, current))]
    return draft if remarks == file.remarks else compose(fight, current, file.model_copy(update={"remarks": remarks}))


def _is_revived(fight: Fight, file: RoundFile) -> bool:
    """By a ruling on the round after the last. One made before a correction ended the fight does not count."""
    ending, entries = (
        fight.approvals.published_summary(file.round - 1),
        Entry.of_round(fight.db, fight.name, file.round),
    )
    earlier = {one for entry in entries if ending and entry.published < ending.id for one in entry.rulings}
    return any(not isinstance(one, Dismiss) and one.id not in earlier for one in in_force(file.rulings))


def _with_kept_id(fight: Fight, draft: Draft) -> Draft:
    """An unchanged draft keeps its id and its marker, though an upgrade has given the outcome new fields to hash."""
    kept = fight.drafts.draft_like(draft)
    if kept is None or kept.text != markers.signed(draft.body, kept.marker):
        return draft
    if kept.destination:
        is_same = (kept.destination, kept.outcome.as_played()) == (draft.destination, draft.outcome.as_played())
    else:
        as_stored = kept.outcome.model_dump_json(exclude_unset=True)
        goes_there = kept.id == _draft_id(fight, kept.text, as_stored)
        is_same = goes_there and _has_all_of(draft.outcome.as_json(), json.loads(as_stored))
    if not is_same or markers.prefix_of(kept.marker) != markers.prefix_of(draft.marker):
        return draft
    return draft.with_text(kept.text).model_copy(update={"id": kept.id, "marker": kept.marker})


def _has_all_of(new: object, old: object) -> bool:
    """Whether the JSON is the same, but for added keys."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(key in new and _has_all_of(new[key], value) for key, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_has_all_of, new, old))
    return new == old


def _with_later_remarks(fight: Fight, last: Draft, following: RoundFile) -> Draft:
    """A finished fight's last draft, with what has since happened to its posts and its summary."""
    later = [
        one for one in _remarked(following) if one.code not in ("roster_changed", "roster_unclear", "maybe_closed")
    ]
    if not later:
        return last
    outcome = last.outcome.model_copy(update={"findings": [*later, *last.outcome.findings]})
    voice = fight.voice_for(ruleset_of(last.file))
    result = result_json(last.file, outcome, voice, last.text)
    return last.model_copy(update={"outcome": outcome, "result": result, "report": voice.report(outcome)})


def _remarked(file: RoundFile) -> list[Finding]:
    """The findings of its remarks, less those that the GM has dismissed."""
    codes = {remark.code for remark in file.remarks}
    return (
        [one for one in resolve(file.model_copy(update={"posts": []})).findings if one.code in codes] if codes else []
    )


def unknown_markers(fight: Fight) -> list[Finding]:
    """While one stands, the round may have been published from another database."""
    return [one for one in _remarked(open_round_file(fight)) if one.code == "unknown_marker"]


def lookalikes(fight: Fight, current: Round, body: str) -> list[StoredPost]:
    """The GM's posts that read like the open round's draft, though they have no marker."""
    unmarked = (stored for stored in own_posts(fight, current) if not markers.standing_in(stored))
    return [stored for stored in unmarked if likeness.resembles(stored.post.text, body)]


def open_round_file(fight: Fight) -> RoundFile:
    current = fight.ledger.open_round()
    previous = fight.approvals.published_draft(current.number - 1)
    return round_file(fight, current, previous)


def compose(fight: Fight, current: Round, file: RoundFile) -> Draft:
    outcome, voice = resolve(file), fight.voice_for(ruleset_of(file))
    generated = for_forum(fight, voice.summary(outcome.public, frame_of(fight, current, outcome)))
    stored = stored_lines(fight, current, outcome)
    lines = carried(stored, generated, names_in(fight, outcome)) if stored else []
    body = shown_text(lines) if lines else generated
    marker = markers.summary_marker(fight.ledger.secret(), current, outcome.public.model_dump_json())
    text = markers.signed(body, marker)
    return Draft(
        id=_draft_id(fight, text, outcome.as_played()),
        destination=_digest(_destination(fight)),
        file=file,
        outcome=outcome,
        generated=generated,
        body=body,
        marker=marker,
        text=text,
        changed_under_prose=changed_lines(computed_text(stored), generated) if stored else [],
        lines=lines,
        stale_wordings=list(stale_wordings(lines).values()),
        edits_digest=_digest(repr(stored)) if stored else "",
        result=result_json(file, outcome, voice, text),
        report=voice.report(outcome),
        rulings=[ruling.as_json() | {"message": voice.ruling(ruling)} for ruling in in_force(file.rulings)],
    )


def _draft_id(fight: Fight, text: str, outcome: str) -> str:
    return _digest(text, outcome, _destination(fight))[:16]


def _destination(fight: Fight) -> str:
    return repr((fight.config.forums[fight.settings.forum].url, fight.summary_rooms, fight.settings.publish))


def _circumstances(fight: Fight) -> str:
    """All that a draft depends on outside the store."""
    overrides = sorted(fight.templates.rglob("*")) if fight.templates else []
    stamps = [(str(file), file.stat().st_mtime_ns, file.stat().st_size) for file in overrides if file.is_file()]
    roster = read_bytes(fight.config.path(fight.settings.roster)) if fight.settings.roster else b""
    settings = (fight.settings, fight.config.forums[fight.settings.forum], fight.language)
    return _digest(repr((__version__, settings, stamps)), sha256(roster).hexdigest(), _rules_stamp(fight))


def _rules_stamp(fight: Fight) -> str:
    named = fight.settings.ruleset
    try:
        return sha256(read_bytes(fight.config.path(named))).hexdigest() if is_file(named) else ""
    except BadInputError as problem:
        return problem.code


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode()).hexdigest()
