"""Notes who had not posted when a round is approved, and tells the GM of those who keep missing rounds."""

from collections.abc import Iterator

from roundkeeper.fights.absences import attendance
from roundkeeper.fights.fight import Fight
from roundkeeper.rounds.absences import absences_in
from roundkeeper.rounds.silent_players import still_away, unposted_in
from roundkeeper.store.approvals import Approval
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.rounds import Remark, RoundFile
from roundkeeper_resolver.records.rulings import Change, Ruling, Withdraw


def add_summary(fight: Fight, draft: Draft, *, manual: bool) -> Approval:
    """Freezes the draft, with who had not posted in its round."""
    return fight.approvals.add_summary(draft, manual=manual).save(fight.db, unposted=unposted_in(draft))


def limit_remarks(fight: Fight, file: RoundFile, previous: Draft | None) -> Iterator[Remark]:
    """One for each run of missed rounds that has reached the limit, in one round only, and while it is not broken."""
    if not (limit := fight.settings.missed_limit) or previous is None or previous.outcome.finished:
        return
    runs = {fighter: one.run for fighter, one in absences_in(attendance(fight)).items() if len(one.run) >= limit}
    for fighter, name in still_away(file).items() if runs else ():
        if fighter in runs and (key := f"{fighter} {runs[fighter][0]}") not in _told(fight, runs[fighter][0]):
            fixes: list[Ruling] = [Change(actor=name, fields={"absent": True}), Withdraw(actor=name, how="fled")]
            yield Remark(code="missed_limit", actor=name, key=key, params={"count": len(runs[fighter])}, fixes=fixes)


def _told(fight: Fight, since: int) -> set[str]:
    summaries = (one for one in fight.approvals.all_published_summaries() if one.round > since)
    remarks = (remark for one in summaries for remark in fight.approvals.part_of_draft(one, "file.remarks"))
    return {remark["key"] for remark in remarks if remark["code"] == "missed_limit"}
