"""What the GM is told of a round. A notice holds names and kinds of finding, and nothing that a player wrote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from roundkeeper import clock
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import Standing, standing, unread_words
from roundkeeper.rounds.remarks import author
from roundkeeper.store.cautions import cautions_of
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rounds import RemarkCode

# The GM edited the roster or the rules themselves.
_QUESTIONS = {*get_args(RemarkCode), "needs_ruling"} - {"roster_changed", "roster_unclear", "rules_changed"}


@dataclass(frozen=True)
class Notice:
    event: str  # told once
    code: str  # worded by the phrase `notice.<code>`
    round: int = 0
    names: Sequence[str] = ()
    kind: str | None = None  # a finding's code
    when: str = ""
    after: str | None = None  # told only where this other event was


def round_notices(fight: Fight) -> Iterator[Notice]:
    now, draft = standing(fight), fight.drafts.draft()
    if draft is None:
        return
    if now.state in ("collecting", "ready") and not now.correction:
        yield from _of_findings(draft.file.round, draft.outcome.findings)
        yield from _of_time(fight, now, draft)
    elif now.state == "published":
        later = [one for one in draft.outcome.findings if one.code in _QUESTIONS]
        yield from _of_findings(draft.file.round, later)
    yield from _of_the_forum(fight, now)
    if fight.settings.auto_approve:
        yield from _of_approvals(fight, now)


def _of_findings(number: int, findings: Sequence[Finding]) -> Iterator[Notice]:
    for finding in findings:
        if finding.secret:
            continue
        event, names = f"{number} {finding.id}", [finding.actor] if finding.actor else []
        if finding.severity == "error":
            yield Notice(event, "mend", number, names, finding.code)
        elif finding.confidence == "likely":
            yield Notice(event, "leak", number, names, finding.code)
        elif finding.code == "missed_limit":
            yield Notice(event, "missed_limit", number, names)
        elif finding.code in _QUESTIONS:
            yield Notice(event, "question", number, names, finding.code)


def _of_time(fight: Fight, now: Standing, draft: Draft) -> Iterator[Notice]:
    awaited = draft.outcome.waiting.awaited
    if now.state == "ready":
        yield Notice(f"{now.round} ready", "ready", now.round, awaited)
        # Nothing else tells why the round was not approved by itself.
        for stored in unread_words(fight, draft) if fight.settings.auto_approve else []:
            names = [name for name in draft.outcome.waiting.names if name == author(stored.post)]
            yield Notice(f"{now.round} unread {stored.serial}", "unread", now.round, names)
    elif awaited and now.deadline and now.deadline - clock.now() <= fight.settings.remind_before:
        yield Notice(
            f"{now.round} due {now.deadline}", "deadline", now.round, awaited, when=fight.config.shown(now.deadline)
        )


def _of_the_forum(fight: Fight, now: Standing) -> Iterator[Notice]:
    for code in cautions_of(fight.db, fight.name):
        yield Notice(f"caution {code}", "caution")
    if fight.health().reminder_failure:
        yield Notice(f"{now.round} unreminded", "unreminded", now.round)
    for approval in fight.approvals.of_round(now.round):
        if approval.state == "dropped" and approval.due is None:
            yield Notice(f"dropped {approval.id}", "dropped", now.round)
        elif approval.state == "approved" and fight.approvals.is_held(approval):
            yield Notice(f"held {approval.id}", "held", now.round)


def _of_approvals(fight: Fight, now: Standing) -> Iterator[Notice]:
    if now.approval and now.approval.manual:
        yield Notice(f"paste {now.approval.id}", "paste", now.round)
    last = fight.approvals.published_summary(fight.ledger.open_round().number - 1)
    if last and not last.manual:
        yield Notice(f"published {last.id}", "published", last.round)
