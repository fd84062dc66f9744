"""One fight's poll. The caller holds the fight's lock.

`fetching` reads each thread, `rounds.news` decides what is new in it, and `absorb` stores that, each post in its round.
It then looks for what is being published, and a summary that has landed everywhere ends its round. `publish_pending`
sends what was not found, and reads again.
"""

from collections.abc import Sequence

from roundkeeper import clock
from roundkeeper.fights.beginning import begin, require_start
from roundkeeper.fights.closing import adopt_pasted_draft
from roundkeeper.fights.drafting import is_drafted, redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.owed_rolls import take_payments
from roundkeeper.rounds.news import News
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.fetching import read_news, record
from roundkeeper.sync.publishing import Instant, Wanted, find_published, give_up_restored, send_due
from roundkeeper_resolver.records.problems import ProblemError


def prepare(fight: Fight) -> None:
    """Follows the config, and sees to it that there is a draft to show even if the forum cannot be read."""
    if fight.drafts.key() is None:
        redraft(fight)
    elif not is_drafted(fight):
        begin(fight)


def glance(fight: Fight, connection: Connection) -> list[News]:
    """The cheapest read. If it finds nothing new, the caller has yet to confirm that it was the GM's view."""
    return connection.call(lambda: _news(fight, connection, thorough=False))


def catch_up(fight: Fight, connection: Connection) -> Instant:
    """Reads all that may have changed, and returns when that read began."""
    prepare(fight)
    began = clock.uptime()
    if connection.can_read(fight.settings):
        absorb(fight, connection.call(lambda: _news(fight, connection, thorough=True)))
    give_up_restored(fight, began)
    return began


def absorb(fight: Fight, news: Sequence[News], *, all_read: bool = True) -> None:
    """`all_read` is false for an import, which shows one thread as it once was."""
    # One transaction: after a crash the same posts would be no news, and a pasted draft among them would be missed.
    with fight.transaction():
        record(fight, news, all_read=all_read)
        if any(news):
            take_payments(fight)
        if any(news) and fight.settings.publish == "manual":
            adopt_pasted_draft(fight)
        find_published(fight, news, all_read=all_read)
        if times := [one.at for one in news if one.at is not None]:
            fight.health().save(fight.db, forum_time=min(times))
    require_start(fight)


def publish_pending(fight: Fight, connection: Connection, read_began: Instant, is_wanted: Wanted) -> None:
    """Raises if something was sent, or should have been, and is neither on the forum nor with its moderators."""
    while results := send_due(fight, connection, read_began, is_wanted):
        faults = [fault for fault in results if fault]
        try:
            read_began = catch_up(fight, connection)
        except ProblemError as unread:
            faults.append(unread)
        pending = list(filter(is_wanted, fight.approvals.pending()))
        if faults and pending:
            raise faults[0]
        if any(copy.intent is not None for approval in pending for copy in fight.approvals.copies(approval)):
            raise ProblemError("publish.not_seen")


def _news(fight: Fight, connection: Connection, *, thorough: bool) -> list[News]:
    news = read_news(fight, connection, thorough=thorough)
    if thorough or any(news):
        connection.forum.confirm_session()
    return news
