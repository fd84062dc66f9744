"""What needs the GM in the open round, worst first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from roundkeeper.fights.fight import Fight
from roundkeeper.fights.reminders import goes_by_day
from roundkeeper.fights.standing import Standing, standing
from roundkeeper.operations.orders import Repeat
from roundkeeper.operations.unread import Unread, are_outcomes_entered
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.rulesets.registry import ruleset_of

# The worst first.
Kind = Literal[
    "broken",  # the roster or the rules cannot be read
    "error",
    "summary",  # it is approved, and not on the forum
    "forum",  # what stands on the forum is in doubt
    "announcement",
    "polling",
    "change",  # of the roster or the rules
    "warning",
    "question",
    "talk",
    "orders",
    "outcomes",
    "draft",
]
_KINDS_OF_WARNINGS: dict[str, Kind] = {
    **dict.fromkeys(("unknown_marker", "maybe_closed", "stray_summary", "summary_changed", "summary_deleted"), "forum"),
    **dict.fromkeys(("roster_changed", "roster_unclear", "rules_changed", "rules_unusable"), "change"),
}


@dataclass(frozen=True)
class Need:
    kind: Kind
    finding: Finding | None = None
    posts: Sequence[Unread] = ()
    names: Sequence[str] = ()  # those who lack an order or an outcome

    @property
    def key(self) -> str:
        """The same on every page until it is settled."""
        return self.finding.id if self.finding else self.posts[0].key if self.kind == "question" else self.kind


def queue_of(
    fight: Fight, draft: Draft, unread: Sequence[Unread], repeats: Sequence[Repeat], *, is_broken: bool = False
) -> list[Need]:
    now = standing(fight)
    needs = [Need("broken")] if is_broken else []
    needs += [Need(_kind_of(one, draft), one) for one in open_findings(fight, draft) if one.severity != "note"]
    needs += _of_the_forum(fight, now, is_broken=is_broken)
    needs += [Need("question", posts=[one]) for one in unread if one.asks]
    if talk := [one for one in unread if one.says_more and not one.asks]:
        needs.append(Need("talk", posts=talk))
    if now.state in ("collecting", "ready"):
        if repeats:
            needs.append(Need("orders", names=[one.actor for one in repeats]))
        if names := _lacking_outcomes(draft):
            needs.append(Need("outcomes", names=names))
        needs.append(Need("draft"))
    return sorted(needs, key=lambda need: get_args(Kind).index(need.kind))


def need_at_hand(queue: Sequence[Need], *, after: str = "", kept: str = "") -> Need | None:
    """The `kept` one that the GM is busy with, or else the next `after` the last one skipped, or else the worst."""
    keys = [need.key for need in queue]
    place = keys.index(kept) if kept in keys else keys.index(after) + 1 if after in keys[:-1] else 0
    return queue[place] if queue else None


def open_findings(fight: Fight, draft: Draft) -> list[Finding]:
    """None while a summary is on its way. Of a finished fight, only what has happened since its last one."""
    match standing(fight).state:
        case "approved":
            return []
        case "published":
            last = fight.approvals.published_draft(draft.file.round)
            later = (one for one in draft.outcome.findings if last and one not in last.outcome.findings)
            return [one for one in later if one.severity != "note"]
    return draft.outcome.findings


def _kind_of(finding: Finding, draft: Draft) -> Kind:
    if finding.severity == "error" or finding.id in draft.outcome.must_settle:
        return "error"
    return _KINDS_OF_WARNINGS.get(finding.code, "warning")


def _of_the_forum(fight: Fight, now: Standing, *, is_broken: bool) -> Iterator[Need]:
    if now.approval:
        yield Need("summary")
    elif now.state != "published" and any(not goes_by_day(fight, one) for one in fight.approvals.pending()):
        yield Need("announcement")
    # A broken roster fails every poll too.
    if fight.health().failure and not is_broken:
        yield Need("polling")


def _lacking_outcomes(draft: Draft) -> list[str]:
    if not are_outcomes_entered(ruleset_of(draft.file)):
        return []
    ruled = {one["actor"] for one in draft.rulings if one["kind"] == "outcome"}
    acting = {one.actor for one in draft.outcome.declarations if one.accepted and one.action != "pass"}
    return [
        one["name"]
        for one in draft.outcome.fighters
        if one["name"] in acting and ruled.isdisjoint([one["name"], *one.get("former_names", ())])
    ]
