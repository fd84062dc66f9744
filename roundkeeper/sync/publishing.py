"""Gets what the GM approved onto the forum once: record the intent, send, and believe only what is read back."""

from collections.abc import Callable, Sequence

from roundkeeper import clock
from roundkeeper.config.sites import may_merge
from roundkeeper.fights.announcements import announcement
from roundkeeper.fights.closing import finish_round, landed_copy
from roundkeeper.fights.drafting import redraft, unknown_markers
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.reminders import timetable
from roundkeeper.fights.wording import parts_of
from roundkeeper.rounds import likeness, markers
from roundkeeper.rounds.boundaries import merge_time
from roundkeeper.rounds.news import News
from roundkeeper.store.approvals import Approval, Copy
from roundkeeper.store.posts import StoredPost
from roundkeeper.sync.connection import Connection
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_scraper.protocol import ForumError, NotSentError, Thread

# A forum that takes a post and never shows it may be holding it for a moderator without saying so.
MOST_VANISHED = 3
# A reading of `clock.uptime`. The wall clock may jump, so no resend goes by it.
Instant = float
Wanted = Callable[[Approval], bool]


def find_published(fight: Fight, news: Sequence[News], *, all_read: bool) -> None:
    """Looks among the stored posts for each copy on its way, and ends what has landed in every room."""
    # The summary comes last, since ending its round cancels what is still unsent.
    for approval in sorted(fight.approvals.pending(), key=lambda one: one.kind == "summary"):
        posts = fight.posts.touched_in(approval.round)
        copies = [_sought(fight, approval, copy, posts, news, all_read) for copy in _wanted_copies(fight, approval)]
        last_parts = [copy for copy in copies if copy.part == len(approval.parts) - 1]
        is_roomless = approval.private and not copies
        if is_roomless or _is_stranded(fight, approval) or any(copy.post is None for copy in last_parts):
            continue
        if approval.kind == "summary":
            finish_round(
                fight, approval, [landed_copy(fight, approval, copy) for copy in last_parts], all_read=all_read
            )
        else:
            approval.save(fight.db, state="published")


def send_due(fight: Fight, connection: Connection, read_began: Instant, is_wanted: Wanted) -> list[ProblemError | None]:
    """Sends each room its next part, unless the read which began then found it or it can still land.

    There is one result for each send, and for each that could not be tried.
    """
    results: list[ProblemError | None] = []
    for approval in fight.approvals.pending():
        # An approved summary drops every other post, wanted now or not.
        if not (is_wanted(approval) or fight.approvals.pending_summary()):
            continue
        if approval.restored or drop_if_untrue(fight, connection, approval, read_began):
            continue
        if is_manual(fight, connection):
            # The config has changed since the approval. Without a read, a send could be the second.
            _leave_to_the_gm(fight, approval)
        elif _is_stranded(fight, approval):
            results.append(ProblemError("publish.room_gone", fight=fight.name))
        elif not approval.manual:
            results += _send_next_parts(fight, connection, _cut_anew(fight, approval), read_began)
    return results


def give_up_restored(fight: Fight, read_began: Instant) -> None:
    """Since the backup, its approval may have been withdrawn or replaced. What the read lacked waits for a new one."""
    for approval in (one for one in fight.approvals.pending() if one.restored):
        copies = fight.approvals.copies(approval)
        if any(copy.post is None and (copy.held or may_still_land(fight, copy, read_began)) for copy in copies):
            continue
        with fight.transaction():
            if approval.kind == "summary" and any(copy.post for copy in copies):
                approval.save(fight.db, manual=True, restored=False)
            else:
                approval.save(fight.db, state="cancelled")


def may_still_land(fight: Fight, copy: Copy, at: Instant) -> bool:
    if copy.intent is None:
        return False
    # After a restart, the machine's own uptime is all that has surely passed.
    elapsed = at - copy.intent if at >= copy.intent else at
    return elapsed < fight.config.forums[fight.settings.forum].resend_after.total_seconds()


def drop_if_untrue(fight: Fight, connection: Connection, approval: Approval, read_began: Instant) -> bool:
    """A reminder that goes by itself is also dropped once the forum has taken it and not shown it: once is enough."""
    lost = [one for one in fight.approvals.copies(approval) if not (one.post or may_still_land(fight, one, read_began))]
    has_vanished = approval.due is not None and any(copy.vanished for copy in lost)
    if not (has_vanished or is_no_longer_true(fight, approval)):
        return False
    with fight.transaction():
        for copy in lost if connection.can_read(fight.settings) else ():
            if not _seems_to_have_landed(fight, approval, copy):
                copy.save(fight.db, intent=None)
        approval.save(fight.db, state="dropped")
    return True


def is_no_longer_true(fight: Fight, approval: Approval) -> bool:
    if approval.kind == "summary":
        return False
    if approval.due and (timetable(fight, redraft(fight)).hindrance or _is_stranded(fight, approval)):
        return True
    try:
        return all(one.marker != approval.marker for one in announcement(fight, approval.kind, approval.due))
    except ProblemError as refusal:
        if refusal.code not in ("round.frozen", "approve.nobody_to_remind"):
            raise
        return True


def insist(fight: Fight, approval: Approval, read_began: Instant) -> None:
    """The GM has approved again: failed sends no longer stand in the way, and it goes to today's rooms."""
    copies = fight.approvals.copies(approval)
    with fight.transaction():
        for copy in copies:
            copy.save(fight.db, vanished=0, intent=copy.intent if may_still_land(fight, copy, read_began) else None)
        if _is_stranded(fight, approval):
            if any(may_still_land(fight, copy, read_began) for copy in copies):
                raise ProblemError("publish.not_seen")
            fight.approvals.plan(approval, approval.parts, fight.summary_rooms, fight.posts.last_serial())


def is_manual(fight: Fight, connection: Connection) -> bool:
    can_send = connection.forum.can_publish and connection.can_read(fight.settings)
    return fight.settings.publish == "manual" or not can_send


def _wanted_copies(fight: Fight, approval: Approval) -> list[Copy]:
    rooms = fight.settings.private_rooms if approval.private else fight.settings.rooms
    return [copy for copy in fight.approvals.copies(approval) if copy.room in rooms]


def _is_stranded(fight: Fight, approval: Approval) -> bool:
    """A room that it was approved for has given way to one that it was not."""
    rooms = {copy.room for copy in fight.approvals.copies(approval)}
    return not approval.private and bool(rooms - set(fight.settings.rooms) and set(fight.summary_rooms) - rooms)


def _leave_to_the_gm(fight: Fight, approval: Approval) -> None:
    """Nobody waits to paste a reminder that was to go by itself, or its note."""
    is_unasked = approval.due is not None or approval.private
    approval.save(fight.db, manual=True, state="cancelled" if is_unasked else approval.state)


def _sought(
    fight: Fight, approval: Approval, copy: Copy, posts: Sequence[StoredPost], news: Sequence[News], all_read: bool
) -> Copy:
    """The copy, with what the latest read tells of it."""
    if copy.post is not None:
        return copy
    marker, own = approval.marker_of(copy.part), [one for one in posts if one.thread == copy.room and one.post.gm]
    found = [one for one in own if markers.carries(one, marker)]
    if not found and approval.kind == "summary":
        text = approval.text.removesuffix(approval.marker)
        # A correction may have the very words of the summary that it corrects.
        unmarked = (one for one in own if not one.post.deleted and not markers.standing_in(one))
        found = [one for one in unmarked if likeness.contains(one.post.text, text)]
    # A draft that the GM had posted and deleted before approving is not its copy.
    if found := [one for one in found if not one.post.deleted or one.serial > copy.last_before]:
        return copy.save(fight.db, post=found[0].serial, intent=None, merged_at=_merged_at(fight, copy, found[0], news))
    is_held = any(markers.holds(post, marker) for one in news if one.thread == copy.room for post in one.held)
    last_before = fight.posts.last_serial() if all_read else copy.last_before
    return copy.save(fight.db, held=copy.held or is_held, last_before=last_before)


def _merged_at(fight: Fight, copy: Copy, host: StoredPost, news: Sequence[News]) -> float | None:
    """None unless the forum can have added the copy to `host`, which it does only to a thread's last post."""
    if not host.post.versions or not may_merge(fight.config, fight.settings.forum):
        return None
    later = (one for one in fight.posts.of_thread(copy.room, host.at) if (one.at, one.serial) > (host.at, host.serial))
    followers = [one for one in later if not one.post.deleted]
    if any(one.serial <= copy.last_before for one in followers):
        return None
    found_at = next((one.at for one in news if one.thread == copy.room), None)
    return merge_time(host, followers, fight.posts.latest_time(), fight.health().forum_time, found_at)


def _cut_anew(fight: Fight, approval: Approval) -> Approval:
    """Follows a change of `longest_post`, while nothing of the text is or may be on the forum."""
    copies, parts = fight.approvals.copies(approval), parts_of(fight, approval.text, approval.marker)
    if parts == approval.parts or any(copy.post or copy.intent or copy.held for copy in copies):
        return approval
    with fight.transaction():
        rooms = list(dict.fromkeys(copy.room for copy in copies))
        return fight.approvals.plan(approval, parts, rooms, fight.posts.last_serial())


def _send_next_parts(
    fight: Fight, connection: Connection, approval: Approval, read_began: Instant
) -> list[ProblemError | None]:
    copies = _wanted_copies(fight, approval)
    done = {copy.room for copy in copies if copy.post is not None and copy.part == len(approval.parts) - 1}
    next_parts = {copy.room: copy for copy in reversed(copies) if copy.post is None and copy.room not in done}
    due = [
        copy for copy in reversed(next_parts.values()) if not copy.held and not may_still_land(fight, copy, read_began)
    ]
    if due and (unknown := unknown_markers(fight)):
        return [ProblemError("publish.unknown_marker", fight=fight.name, post=unknown[0].post)]
    if due and approval.kind == "reminder":
        approval = approval.save(fight.db, sent=clock.now())
    return [_send(fight, connection, approval, copy) for copy in due]


def _send(fight: Fight, connection: Connection, approval: Approval, copy: Copy) -> ProblemError | None:
    if copy.vanished >= MOST_VANISHED or _seems_to_have_landed(fight, approval, copy):
        return ProblemError("publish.vanishes", fight=fight.name)
    try:
        fight.require_active()
        connection.require_welcome()
    except ProblemError as wait:
        return wait
    copy = _with_intent(fight, copy)
    try:
        receipt = connection.forum.send(Thread(copy.room, "game", fight.settings.game), approval.parts[copy.part])
    except NotSentError as refusal:
        connection.note(refusal)
        copy.save(fight.db, intent=None)
        if refusal.manual_only:
            _leave_to_the_gm(fight, approval)
        return refusal
    except ForumError as doubt:
        connection.note(doubt)
        _with_intent(fight, copy)
        return doubt
    if receipt.held:
        copy.save(fight.db, intent=None, held=True)
    else:
        _with_intent(fight, copy.model_copy(update={"vanished": copy.vanished + 1}))
    return None


def _seems_to_have_landed(fight: Fight, approval: Approval, copy: Copy) -> bool:
    """It was sent, and its marker is in the room, though not in what is known for the GM's own words."""
    in_room = (one.post for one in fight.posts.touched_in(approval.round) if one.thread == copy.room)
    marker = approval.marker_of(copy.part)
    return copy.intent is not None and any(marker in post.model_dump_json() for post in in_room if not post.deleted)


def _with_intent(fight: Fight, copy: Copy) -> Copy:
    """Stamped before a send, for a crash, and after it, since the send itself may have been slow."""
    return copy.save(fight.db, intent=clock.uptime())
