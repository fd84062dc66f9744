"""Which of the rooms' posts a start would count, by the rule that the first poll will follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile, takewhile
from zoneinfo import ZoneInfo

from roundkeeper.rounds.boundaries import Timeline, start_ends
from roundkeeper.rounds.remarks import author, declares, excerpt
from roundkeeper.store.posts import StoredPost


@dataclass(frozen=True)
class Line:
    serial: int
    room: str
    author: str
    gm: bool
    posted: datetime
    excerpt: str
    declares: bool


@dataclass(frozen=True)
class FirstRound:
    skipped: list[Line]
    counted: list[Line]

    @property
    def just_missed(self) -> list[Line]:
        """The players' last posts before the start, back to a post of the GM's. They may belong to the round."""
        last_first = dropwhile(lambda line: line.gm, reversed(self.skipped))
        return list(takewhile(lambda line: not line.gm, last_first))[::-1]


def first_round(posts: Sequence[StoredPost], start: datetime | str, zone: ZoneInfo, *, in_story: bool) -> FirstRound:
    counts, divided = _counted(posts, start, zone), FirstRound([], [])
    for stored in posts:
        post, is_declaration = stored.post, declares(stored.post, in_story=in_story)
        line = Line(
            stored.serial, stored.thread, author(post) or "?", post.gm, stored.time, excerpt(post), is_declaration
        )
        (divided.counted if stored.serial in counts else divided.skipped).append(line)
    return divided


def start_at(chosen: StoredPost, posts: Sequence[StoredPost], zone: ZoneInfo) -> datetime | str:
    """Its time, which outlasts the post. Its id only where that time would take in a player's earlier post too."""
    moment = chosen.time.astimezone(zone).replace(microsecond=0)
    earlier = {one.serial for one in posts[: posts.index(chosen)] if one.thread == chosen.thread and not one.post.gm}
    return chosen.forum_id if earlier & _counted(posts, moment, zone) else moment


def _counted(posts: Sequence[StoredPost], start: datetime | str, zone: ZoneInfo) -> set[int]:
    ends = start_ends("", 0, start if isinstance(start, str) else start.isoformat(), posts, zone)
    timeline = Timeline(1, 0, {(end.round, end.thread): end for end in ends})
    return {one.serial for one in posts if timeline.round_of(one.thread, one.at, one.serial)}
