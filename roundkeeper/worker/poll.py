"""One fight's poll: read, redraft, and finish what is being published. The caller holds the fight's lock."""

from collections.abc import Sequence
from dataclasses import dataclass

from roundkeeper import clock
from roundkeeper.config.roster import load_roster
from roundkeeper.fight import Fight
from roundkeeper.publish import Instant, find_published, send_due
from roundkeeper.rounds.beginning import begin, require_start
from roundkeeper.rounds.closing import adopt_pasted_draft
from roundkeeper.rounds.drafting import is_drafted, redraft
from roundkeeper.worker.link import Link
from roundkeeper.worker.news import News
from roundkeeper.worker.reading import file_news, read_news, record
from roundkeeper_resolver.records.problems import ProblemError


@dataclass(frozen=True)
class Imported:
    added: int
    changed: int


def prepare(fight: Fight) -> None:
    """Follows the config, and sees to it that there is a draft to show even if the forum cannot be read."""
    if fight.drafts.key() is None:
        redraft(fight)
    elif not is_drafted(fight):
        begin(fight, load_roster(fight.config, fight.name))


def glance(fight: Fight, link: Link) -> list[News]:
    """The cheapest read. If it finds nothing new, the caller has yet to confirm that it was the GM's view."""
    return link.call(lambda: _news(fight, link, thorough=False))


def catch_up(fight: Fight, link: Link) -> Instant:
    """Reads all that may have changed, and returns when that read began."""
    prepare(fight)
    began = clock.uptime()
    if link.can_read(fight.settings):
        absorb(fight, link.call(lambda: _news(fight, link, thorough=True)))
    return began


def absorb(fight: Fight, news: Sequence[News]) -> None:
    # One transaction: after a crash the same posts would be no news, and a pasted draft among them would be missed.
    with fight.transaction():
        record(fight, news)
        if any(news):
            adopt_pasted_draft(fight)
        find_published(fight)
    require_start(fight)


def publish_pending(fight: Fight, link: Link, read_began: Instant) -> None:
    """Raises if something was sent, or should have been, and is not on the forum."""
    if results := send_due(fight, link, read_began):
        faults = [fault for fault in results if fault]
        try:
            catch_up(fight, link)
        except ProblemError as unread:
            faults.append(unread)
        if any(not approval.manual for approval in fight.approvals.pending()):
            raise next(iter(faults), ProblemError("publish.not_seen"))
        if fight.approvals.pending_summary() and faults:
            raise faults[0]


def import_posts(fight: Fight, data: bytes, room: str | None = None) -> Imported:
    """Takes a saved page or copied text in place of a poll."""
    with fight.locked(), fight.transaction():
        prepare(fight)
        news = file_news(fight, data, room)
        absorb(fight, [news])
        redraft(fight)
    return Imported(len(news.added), len(news.changed))


def _news(fight: Fight, link: Link, *, thorough: bool) -> list[News]:
    news = read_news(fight, link, thorough=thorough)
    if thorough or any(news):
        link.forum.confirm_session()
    return news
