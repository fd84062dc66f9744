"""The rounds that each player let go by, counted from the published summaries."""

from collections import Counter
from collections.abc import Callable, Sequence

from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.absences import Absence, absences_in
from roundkeeper.store.approvals import Approval, Attendance
from roundkeeper_resolver.records.fighters import id_of


def missed_rounds(fight: Fight) -> dict[str, int]:
    return dict(_count(fight, lambda approval: approval.missed) - _count(fight, fight.approvals.rejected))


def rejected_rounds(fight: Fight) -> dict[str, int]:
    return dict(_count(fight, fight.approvals.rejected))


def absences(fight: Fight) -> dict[str, Absence]:
    """By the name that each has now. The longest run comes first."""
    found = absences_in(attendance(fight))
    draft = fight.drafts.draft() if found else None
    names = {id_of(one): one["name"] for one in draft.outcome.fighters} if draft else {}
    by_name = {names[fighter]: absence for fighter, absence in found.items() if fighter in names}
    return dict(sorted(by_name.items(), key=lambda pair: (-len(pair[1].run), -pair[1].in_all)))


def attendance(fight: Fight) -> dict[int, dict[str, Attendance]]:
    """By round and lasting id."""
    return {one.round: _unposted(fight, one) for one in fight.approvals.published_summaries()}


def _unposted(fight: Fight, approval: Approval) -> dict[str, Attendance]:
    if approval.unposted is not None:
        return approval.unposted
    # The first release kept only who was awaited.
    missed = set(approval.missed) - set(fight.approvals.rejected(approval))
    fighters = fight.approvals.part_of_draft(approval, "outcome.fighters")
    concerned = (one for one in fighters if one["name"] in missed or one.get("absent"))
    return {id_of(one): "missed" if one["name"] in missed else "excused" for one in concerned}


def _count(fight: Fight, names_in: Callable[[Approval], Sequence[str]]) -> Counter[str]:
    """The published rounds that name each fighter, by the name that they have now."""
    summaries, counted = fight.approvals.published_summaries(), Counter[str]()
    if not (named := [(approval, names) for approval in summaries if (names := names_in(approval))]):
        return counted
    latest = fight.drafts.draft() or fight.approvals.draft(summaries[-1])
    renamed = {id_of(one): one["name"] for one in latest.outcome.fighters if one.get("former_names")}
    for approval, names in named:
        then = fight.approvals.part_of_draft(approval, "outcome.fighters") if renamed else []
        now = {one["name"]: renamed.get(id_of(one)) for one in then}
        counted.update(now.get(name) or name for name in names)
    return counted
