"""Approving a draft, and taking an approval back."""

from roundkeeper import clock
from roundkeeper.fights.closing import adopt_pasted_draft
from roundkeeper.fights.drafting import lookalikes, redraft, unknown_markers
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.questions import unapproved_copies
from roundkeeper.fights.rules import require_next_round_fits
from roundkeeper.fights.silent_players import add_summary
from roundkeeper.fights.standing import standing, unread_words
from roundkeeper.fights.timeline import timeline_of
from roundkeeper.fights.wording import SECRET_WITHHELD, parts_of
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.store.approvals import Approval
from roundkeeper.store.dice_secrets import dice_secret
from roundkeeper.store.drafts import PAGE_BREAK, Draft
from roundkeeper.store.snapshots import restored_at
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.poll import catch_up, publish_pending
from roundkeeper.sync.publishing import Instant, find_published, insist, is_manual, may_still_land
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_scraper.protocol import ForumError
from roundkeeper_templates.phrases import phrase


def approve(fight: Fight, draft_id: str, *, force: bool = False) -> Approval:
    """Polls once more, and publishes if the draft is still the one that the GM saw. It can be repeated safely."""
    with fight.locked():
        connection = Connection(fight.config, fight.db, fight.settings.forum)
        try:
            return approve_through(fight, connection, draft_id, force=force)
        finally:
            redraft(fight)


def draft_to_confirm(fight: Fight) -> Draft:
    """A round that waits is polled first, since those awaited may have posted by now."""
    with fight.locked():
        redraft(fight)
        if standing(fight).state == "collecting":
            catch_up(fight, Connection(fight.config, fight.db, fight.settings.forum))
        return redraft(fight)


def require_ready(fight: Fight, draft: Draft, *, force: bool) -> None:
    if draft.stale_wordings and not fight.approvals.pending_summary():
        stale = [one.as_json() for one in draft.stale_wordings]
        raise ProblemError("approve.stale_wordings", fight=fight.name, stale=stale)
    if standing(fight).state == "collecting" and not force:
        raise ProblemError("approve.waiting", names=draft.outcome.waiting_for)


def approve_through(fight: Fight, connection: Connection, draft_id: str, *, force: bool = False) -> Approval:
    fight.require_active()
    read_began = catch_up(fight, connection)
    if adopted := _already_posted(fight, draft_id):
        return see_through(fight, connection, adopted, read_began)
    draft = redraft(fight)
    last = fight.approvals.published_summary(fight.ledger.open_round().number - 1)
    if last and fight.approvals.draft(last).id == draft_id:
        raise ProblemError("approve.already_published", round=last.round)
    if draft.id != draft_id:
        raise ProblemError("approve.changed", changes=_changes_since(fight, draft_id, draft), draft_id=draft.id)
    if approval := fight.approvals.pending_summary():
        insist(fight, approval, read_began)
    else:
        _require_approvable(fight, draft, force=force)
        draft = _with_secret(fight, draft)
        with fight.transaction():
            added = add_summary(fight, draft, manual=is_manual(fight, connection))
            parts = parts_of(fight, draft.text, draft.marker)
            approval = fight.approvals.plan(added, parts, fight.summary_rooms, fight.posts.last_serial())
    return see_through(fight, connection, approval, read_began)


def approves_itself(fight: Fight, draft: Draft) -> bool:
    """Whether `auto_approve` takes the open round."""
    now, glance = standing(fight), draft.glance()
    if not fight.settings.auto_approve or now.state != "ready" or now.correction or _was_open_at_restore(fight):
        return False
    was_cancelled = any(one.kind == "summary" for one in fight.approvals.of_round(now.round))
    posted = {post.id for post in draft.file.posts if not post.gm and not post.deleted}
    was_played = any(declaration.post in posted for declaration in draft.outcome.declarations)
    is_text_in_doubt = draft.changed_under_prose or draft.stale_wordings
    needs_the_gm = glance.waiting_for or glance.errors or glance.warnings or is_text_in_doubt
    # Where the rules leave an outcome to the GM, reading the post does not enter one.
    is_unjudged = any(one.words and one.post in draft.outcome.to_the_gm for one in draft.outcome.declarations)
    return was_played and not (was_cancelled or needs_the_gm or is_unjudged) and not unread_words(fight, draft)


def _was_open_at_restore(fight: Fight) -> bool:
    """The GM may have ended it since the backup, in words that nothing here can know for a summary."""
    restored, current = restored_at(fight.db), fight.ledger.open_round()
    opening = timeline_of(fight, current.number - 1).opening(current.number)
    return restored is not None and (opening is None or opening < restored)


def cancel(fight: Fight) -> bool:
    """Withdraws what is approved and not yet on the forum. True if a moderator has it, and may yet let it through."""
    with fight.locked():
        if not (before := fight.approvals.pending()):
            raise ProblemError("approve.nothing_to_cancel")
        looked = _last_look(fight)
        pending = fight.approvals.pending()
        copies = [copy for approval in pending for copy in fight.approvals.copies(approval)]
        try:
            if all(
                one.state == "cancelled" for one in fight.approvals.of_round(before[0].round) if one.id >= before[0].id
            ):
                return False  # they came from a backup, and the look has withdrawn them
            if not pending or any(copy.post is not None for copy in copies):
                raise ProblemError("approve.too_late_to_cancel", fight=fight.name)
            if any(may_still_land(fight, copy, looked) for copy in copies):
                raise ProblemError("approve.may_still_land")
            with fight.transaction():
                for approval in pending:
                    approval.save(fight.db, state="cancelled")
            return any(copy.held for copy in copies)
        finally:
            redraft(fight)


def see_through(fight: Fight, connection: Connection, approval: Approval, read_began: Instant) -> Approval:
    """Publishes what is due, and returns the approval as it then stands."""
    try:
        publish_pending(fight, connection, read_began, lambda one: one.kind == approval.kind)
    except ProblemError as problem:
        if any(not pending.manual for pending in fight.approvals.pending()):
            problem.params["stays_approved"] = True
        raise
    return next(one for one in fight.approvals.of_round(approval.round) if one.id == approval.id)


def require_known_markers(fight: Fight) -> None:
    if unknown := unknown_markers(fight):
        raise ProblemError("approve.unknown_marker", fight=fight.name, post=unknown[0].post, finding=unknown[0].id)


def _changes_since(fight: Fight, draft_id: str, draft: Draft) -> list[str]:
    """Never empty."""
    if (seen := fight.drafts.outline(draft_id)) is None:
        return [phrase(fight.language, "draft_line.unknown")]
    # Format 1 kept only the first page.
    pages = zip(seen.split(PAGE_BREAK), draft.as_seen().split(PAGE_BREAK), strict=False)
    changes = next(filter(None, (changed_lines(old, new) for old, new in pages)), None)
    return changes or [phrase(fight.language, "draft_line.same_text")]


def _already_posted(fight: Fight, draft_id: str) -> Approval | None:
    """The approval of the open round's draft, if the GM turns out to have posted it themselves."""
    if fight.drafts.outline(draft_id) is None or fight.approvals.pending_summary():
        return None
    with fight.transaction():
        adopt_pasted_draft(fight)
        adopted = fight.approvals.pending_summary()
        find_published(fight, [], all_read=False)
    return adopted


def _require_approvable(fight: Fight, draft: Draft, *, force: bool) -> None:
    current, doubted = fight.ledger.open_round(), {one.post for one in draft.outcome.findings}
    undismissed = [stored for stored in lookalikes(fight, current, draft.body) if stored.post.id in doubted]
    if copies := unapproved_copies(fight, current) or undismissed:
        raise ProblemError("approve.already_on_forum", fight=fight.name, post=copies[0].post.id)
    require_known_markers(fight)
    require_ready(fight, draft, force=force)
    require_next_round_fits(fight, draft)
    if unsettled := draft.outcome.must_settle:
        findings = [
            {"id": one.id, "message": draft.headline(one)} for one in draft.outcome.findings if one.id in unsettled
        ]
        raise ProblemError("approve.unsettled", fight=fight.name, findings=findings)


def _with_secret(fight: Fight, draft: Draft) -> Draft:
    if fight.settings.dice != "roundkeeper" or not draft.outcome.finished:
        return draft
    return draft.with_text(draft.text.replace(SECRET_WITHHELD, dice_secret(fight.db, fight.name, draft.file.round)))


def _last_look(fight: Fight) -> Instant:
    """A forum that cannot be read is one reason to cancel, so it does not stand in the way."""
    try:
        return catch_up(fight, Connection(fight.config, fight.db, fight.settings.forum))
    except ForumError:
        return clock.uptime()
