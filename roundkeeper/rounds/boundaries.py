"""Which round a post belongs to."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from roundkeeper.config.times import parse_moment
from roundkeeper.rounds import markers
from roundkeeper.rounds.news import Added, is_edited_since, latest_by
from roundkeeper.store.fights import EVERY_THREAD, Boundary
from roundkeeper.store.posts import StoredPost

NOT_YET_STORED = sys.maxsize
# By this much a forum's clock may differ from ours with nothing amiss.
_CLOCK_ERROR = timedelta(minutes=2)


@dataclass(frozen=True)
class Timeline:
    """The ends of a fight's rounds. The end of the round before the first is the fight's start."""

    first_round: int
    earliest: int  # a post from before every boundary here is given this round
    ends: dict[tuple[int, str], Boundary]

    def end(self, number: int, thread: str = EVERY_THREAD) -> Boundary | None:
        return self.ends.get((number, thread)) or self.ends.get((number, EVERY_THREAD))

    def opening(self, number: int, thread: str = EVERY_THREAD) -> datetime | None:
        end = self.end(max(number, self.first_round) - 1, thread)
        return datetime.fromtimestamp(end.at, UTC) if end else None

    def round_of(self, thread: str, at: float, serial: int = NOT_YET_STORED) -> int:
        number = self.earliest
        while (end := self.end(number, thread)) and self._is_after(end, at, serial):
            number += 1
        return number

    def is_history(self, added: Added, thread: str, open_round: int, last_read: datetime | None) -> bool:
        """Whether a new post is as old as it looks: not if it was edited since, or the last read lacked it."""
        since = self.opening(open_round - 1, thread)
        if since is None or added.at >= since.timestamp():
            return False
        was_missing = added.follows_a_stored_one and last_read is not None and last_read >= since + _CLOCK_ERROR
        return not is_edited_since(added.post, since.timestamp()) and not was_missing

    def may_have_grown(self, post: StoredPost) -> bool:
        """Whether a post from before the start was first seen with an edit since, which may be a merged post."""
        start = self.opening(self.first_round, post.thread)
        return start is not None and post.post.first_version_unknown and is_edited_since(post.post, start.timestamp())

    def is_tie(self, post: StoredPost) -> bool:
        end = self.end(post.round, post.thread)
        return end is not None and end.thread == EVERY_THREAD and _same_time(post.at, end.at)

    def _is_after(self, end: Boundary, at: float, serial: int) -> bool:
        if end.thread != EVERY_THREAD:
            return (at, serial) > (end.at, end.serial)
        if _same_time(at, end.at):
            # The start takes the post. At a summary only the GM can tell, unless the post was not there yet.
            return end.round < self.first_round or (0 < end.serial < serial and at >= end.at)
        return at > end.at


@dataclass(frozen=True)
class Landing:
    """Where and when a summary appeared in one room."""

    post: StoredPost
    at: float
    in_place: bool  # it stands where it was written; if not, it was added to an older post
    is_dated: bool  # the forum tells when it appeared; if not, `at` is only that of the read that found it
    ends_its_thread: bool  # no post of its thread stood after it when it appeared
    last_before: int = 0  # the serial of the last post that was seen while the summary was not

    def is_after(self, stored: StoredPost) -> bool:
        if self.in_place:
            return (stored.at, stored.serial) < (self.post.at, self.post.serial)
        return stored.at <= self.at


def landing_of(stored: StoredPost, marker: str, *, is_older: bool, latest: float) -> Landing:
    """A post `is_older` if it stood there before the summary was made. `latest` is the newest post's time."""
    post = stored.post
    if not is_older or not post.versions or markers.holds(post.versions[0], marker):
        return Landing(stored, stored.at, in_place=True, is_dated=post.posted is not None, ends_its_thread=True)
    at = post.edited.timestamp() if post.edited else latest
    return Landing(stored, max(at, stored.at), in_place=False, is_dated=post.edited is not None, ends_its_thread=False)


def merge_time(
    host: StoredPost, followers: Sequence[StoredPost], newest: float, lacked_at: float | None, found_at: float | None
) -> float:
    """When a summary was added to `host`, at the latest: between a read that lacked it and the one that found it.

    The `followers`, which that read found after `host`, are later, but for any that a moderator had held back.
    """
    earliest = latest_by(host.at, lacked_at)
    if host.post.edited and is_edited_since(host.post, earliest):
        return max(host.at, host.post.edited.timestamp())
    return min([latest_by(newest, found_at), *(one.at for one in followers if one.at >= earliest)])


def ends_at(fight: str, number: int, landings: Sequence[Landing], last_read: int) -> list[Boundary]:
    """Each summary ends the round in its own room, and the earliest in every other thread.

    `last_read` is the last post's serial if every thread has been read since the summary appeared, and otherwise 0.
    """
    own = [
        Boundary(fight=fight, round=number, thread=one.post.thread, at=one.at, serial=one.post.serial)
        for one in landings
        if one.ends_its_thread
    ]
    earliest = min(one.at for one in landings)
    return [*own, Boundary(fight=fight, round=number, thread=EVERY_THREAD, at=earliest, serial=last_read)]


def start_ends(fight: str, before: int, start: str, posts: Sequence[StoredPost], zone: ZoneInfo) -> list[Boundary]:
    """Where `start` ends the round `before` the first. Nowhere while it names a post that is not among `posts`."""
    if moment := parse_moment(start, zone):
        return [Boundary(fight=fight, round=before, thread=EVERY_THREAD, at=moment.timestamp())]
    return [
        Boundary(fight=fight, round=before, thread=thread, at=post.at, serial=serial)
        for post in posts_named(start, posts, zone)[:1]
        for thread, serial in ((EVERY_THREAD, 0), (post.thread, post.serial - 1))
    ]


def _same_time(one: float, other: float) -> bool:
    to_the_minute = one % 60 == 0 or other % 60 == 0
    return one == other or (to_the_minute and one // 60 == other // 60)


def posts_named(reference: str, posts: Sequence[StoredPost], zone: ZoneInfo) -> list[StoredPost]:
    """Those that an id, a link or a time may mean."""
    reference = reference.strip()
    if moment := parse_moment(reference, zone):
        return [post for post in posts if _same_time(post.at, moment.timestamp())]
    if exact := [post for post in posts if reference in (post.post.id, post.post.url)]:
        return exact
    if "/" not in reference and "#" not in reference:
        return []
    # A link holds the thread's and the page's numbers too. The post's own is in the anchor, or is named.
    anchor = re.search(r"#(?:post|pid|p)?[-_]?([\w-]+)$", reference)
    named = re.search(r"(?:[?&;](?:p|pid|post|postId|scrollTo)=|/posts?[-/])([\w-]+)", reference)
    ids = {found[1] for found in (anchor, named) if found}
    return [post for post in posts if post.forum_id in ids]
