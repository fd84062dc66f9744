"""Public posts in mid-round, which end nothing."""

from roundkeeper.fights.announcements import Announcement, announce, announcement
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.approval import require_known_markers, see_through
from roundkeeper.rounds import markers
from roundkeeper.rounds.differences import changed_lines
from roundkeeper.store.approvals import Approval
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.poll import catch_up
from roundkeeper.sync.publishing import is_manual
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_scraper.private_text import without_private_text


def notice_text(fight: Fight, kind: Announcement) -> str:
    """A call for rolls, which also opens a fight, or a reminder to late players."""
    with fight.locked():
        return announcement(fight, kind)[0].text


def publish_notice(fight: Fight, kind: Announcement, seen: str) -> Approval | None:
    """None where the GM pastes it."""
    with fight.locked():
        fight.require_active()
        connection = Connection(fight.config, fight.db, fight.settings.forum)
        read_began = catch_up(fight, connection)
        postings, number = announcement(fight, kind), fight.ledger.open_round().number
        text, marker = postings[0].text, postings[0].marker
        if text.split() != seen.split():
            # A refusal may end up in a log, and private text quotes master messages.
            changes = changed_lines(without_private_text(seen), without_private_text(text))
            raise ProblemError("approve.notice_changed", changes=changes)
        if any(markers.carries(stored, marker) for stored in fight.posts.touched_in(number)):
            raise ProblemError("approve.notice_repeated")
        if is_manual(fight, connection):
            return None
        require_known_markers(fight)
        with fight.transaction():
            for replaced in (one for one in fight.approvals.pending() if one.due and one.kind == kind):
                replaced.save(fight.db, state="dropped")
            approval = announce(fight, kind, postings)
        try:
            return see_through(fight, connection, approval, read_began)
        finally:
            redraft(fight)
