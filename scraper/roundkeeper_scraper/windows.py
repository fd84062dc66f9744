"""How far back a read must go, and what it may claim to cover."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from roundkeeper_resolver.records.posts import Post
from roundkeeper_scraper.protocol import Reading, Window

# Another post can share the time of a page's first or last post, and stand on the next page.
_TICK = timedelta(seconds=1)


def is_before(post: Post, time: datetime | None) -> bool:
    return time is not None and post.posted is not None and post.posted < time


class Edges:
    """Where each thread's window last began at the very top of a page, which only the page before it can show."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = dict(state)  # by thread: the top of the page, and the time of the post before it

    def note(self, thread: str, top: str, before: Post, window: Window) -> None:
        if before.posted and is_before(before, window.since):
            self.state[thread] = [top, before.posted.timestamp()]

    def opens(self, thread: str, top: str, window: Window) -> bool:
        noted, time = self.state.get(thread, (None, 0))
        return noted == top and window.since is not None and time < window.since.timestamp()


def live_reading(posts: Sequence[Post], window: Window, earliest: Post | None) -> Reading:
    """`earliest` is where the unbroken run of posts begins, or None if that is the thread's own beginning."""
    if window.since is None:
        return Reading(list(posts))
    start = min(window.since, window.look_back or window.since)
    if earliest and earliest.posted:
        start = max(start, min(window.since, earliest.posted + _TICK))
    return Reading([post for post in posts if not is_before(post, start)], start)


def file_reading(posts: Sequence[Post], first: Post | None, last: Post) -> Reading:
    """A file has no gap from `first` (None: the thread's beginning) to `last`, and knows nothing of later posts."""
    assert last.posted is not None
    return Reading(list(posts), first.posted + _TICK if first and first.posted else None, last.posted - _TICK)
