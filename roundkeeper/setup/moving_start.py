"""Moves a fight's start, once the GM has seen which posts that adds to the first round and which it drops."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from roundkeeper.config.times import parse_moment
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.roster import accepted_roster
from roundkeeper.fights.timeline import timeline_of
from roundkeeper.rounds.boundaries import Timeline, posts_named, start_ends
from roundkeeper.setup.changing import change_config, of_fight
from roundkeeper.setup.fight_settings import reconfigured
from roundkeeper.setup.starts import read_start
from roundkeeper.store.posts import StoredPost
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.fetching import threads_of, window_for
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.protocol import Thread


@dataclass(frozen=True)
class Move:
    start: datetime | str  # as the config will have it
    moment: datetime
    added: list[Post] = field(default_factory=list)
    dropped: list[Post] = field(default_factory=list)
    unread: ProblemError | None = None  # why only the posts that are stored could be weighed


def present_start(fight: Fight) -> datetime | None:
    """None while it names a post that has not been found, or nothing at all."""
    row = fight.ledger.find()
    if row and (row.start == fight.settings.start or fight.approvals.last_published()):
        return timeline_of(fight, 0).opening(row.first_round)
    return parse_moment(fight.settings.start, fight.config.zone)


def why_fixed(fight: Fight) -> ProblemError | None:
    if fight.approvals.last_published():
        return ProblemError("settings.start_is_past")
    approval = fight.approvals.pending_summary()
    return ProblemError("round.frozen", round=approval.round) if approval else None


def plan_move(fight: Fight, typed: str) -> Move:
    if problem := why_fixed(fight):
        raise problem
    start, zone = read_start(typed, fight.config.zone), fight.config.zone
    posts, unread = list(filter(fight.watches, fight.posts.since_round(0))), None
    named = posts_named(start, posts, zone) if isinstance(start, str) else []
    try:
        since = start if isinstance(start, datetime) else named[0].time if named else None
        posts = _with_unstored(fight, posts, since)
    except ProblemError as problem:
        unread = problem
    first, written = timeline_of(fight, 0).first_round, start if isinstance(start, str) else start.isoformat()
    if not (ends := start_ends(fight.name, first - 1, written, posts, zone)):
        raise unread or BadInputError("settings.no_such_post")
    new = Timeline(first, first - 1, {(end.round, end.thread): end for end in ends})
    move = Move(start, datetime.fromtimestamp(ends[0].at, zone), unread=unread)
    for one in (one for one in posts if one.post.channel != "discussion" and not one.post.deleted):
        counts, will_count = one.round >= first, one.taken or new.round_of(one.thread, one.at, one.serial) >= first
        if counts != will_count:
            (move.added if will_count else move.dropped).append(one.post)
    return move


def move_start(fight: Fight, typed: str, seen: str) -> list[ProblemError]:
    """Returns why the forum could not be read since, if so."""
    unread: list[ProblemError] = []
    with reconfigured(fight, reread=unread):
        change_config(fight.config.file, of_fight(fight.name, start=plan_move(fight, typed).start), seen=seen)
    return unread


def _with_unstored(fight: Fight, stored: list[StoredPost], since: datetime | None) -> list[StoredPost]:
    """Posts from before the present start were never read. Nothing is stored here."""
    connection = Connection(fight.config, fight.db, fight.settings.forum)
    if not connection.can_read(fight.settings):
        return stored
    window = replace(window_for(accepted_roster(fight) if fight.ledger.find() else []), since=since, thorough=True)

    def read(thread: Thread) -> list[Post]:
        # Some forums' posts keep their ids only by what is known of them.
        own = [one.post.model_copy(update={"id": one.forum_id}) for one in stored if one.thread == thread.address]
        return connection.forum.read(thread, replace(window, known=own)).posts

    threads = [one for one in threads_of(fight, connection) if one.channel != "discussion"]
    readings = connection.call(lambda: [(thread.address, read(thread)) for thread in threads])
    known, timeline = {(one.thread, one.forum_id): one for one in stored}, timeline_of(fight, 0)
    merged = []
    for thread, posts in readings:
        for serial, post in enumerate(posts, 1):
            if one := known.pop((thread, post.id), None):
                merged.append(replace(one, serial=serial))
            elif post.posted:
                at = post.posted.timestamp()
                number = timeline.round_of(thread, at)
                merged.append(StoredPost(serial, thread, post.id, at, number, None, False, False, post))
    return sorted([*known.values(), *merged], key=lambda one: (one.at, one.serial))
