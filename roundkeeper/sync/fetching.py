"""Brings a fight's posts from its threads, or from a file, into the store."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from math import inf
from typing import Any

from roundkeeper import clock
from roundkeeper.config.load import located, require_known
from roundkeeper.config.sites import may_merge, site_of
from roundkeeper.failures import DESK
from roundkeeper.fights.beginning import place_start
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.roster import accepted_roster
from roundkeeper.fights.timeline import timeline_of
from roundkeeper.rounds.imports import is_of_another_thread, is_outdated
from roundkeeper.rounds.merged import host_id
from roundkeeper.rounds.news import Known, News, compare
from roundkeeper.store.cautions import keep_cautions
from roundkeeper.store.posts import Span, StoredPost
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.warnings import warnings_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.protocol import Reading, Thread, Window
from roundkeeper_scraper.registry import check_address
from roundkeeper_scraper.sources import read_file

DISCUSSION = "discussion"


def threads_of(fight: Fight, connection: Connection) -> list[Thread]:
    settings = fight.settings
    threads = _listed_threads(fight)
    with located(fight.config.file, f"fights.{fight.name}.rooms"):
        for thread in threads:
            check_address(site_of(fight.config, settings.forum), thread.address)
    if settings.discussion is None and settings.game and (discussion := connection.forum.discussion(settings.game)):
        threads.append(discussion)
    return threads


def window_for(roster: Sequence[dict[str, Any]]) -> Window:
    players = [fighter["player"] for fighter in roster if fighter.get("player")]
    return Window(characters=[fighter["name"] for fighter in roster], players=players)


def read_news(fight: Fight, connection: Connection, *, thorough: bool = False) -> list[News]:
    """A `thorough` read takes in the last round too, even where that costs more requests."""
    watch = _Watch(fight)
    readings = {
        thread: connection.forum.read(thread, watch.window(thread, thorough=thorough))
        for thread in threads_of(fight, connection)
    }
    keep_cautions(fight.db, fight.name, *(warnings_of(fight, readings.values(), face) for face in ("", DESK)))
    if _follow_moved_threads(fight, readings):
        watch = _Watch(fight)
    return [compare(watch.known(thread, reading, readings.values()), reading) for thread, reading in readings.items()]


def file_news(fight: Fight, data: bytes, room: str | None) -> News | None:
    """`room` is one of the fight's threads, its place among the rooms from 1, or "discussion".

    None for a file that is older than what is stored.
    """
    thread, watch = _imported_thread(fight, room), _Watch(fight)
    site, channel = site_of(fight.config, fight.settings.forum), None if thread.channel == "game" else thread.channel
    window, expected = watch.window(thread, thorough=True), None if thread.address == DISCUSSION else thread
    reading = read_file(data, site=site, window=window, channel=channel, thread=expected)
    known = watch.known(thread, reading, [reading])
    if is_of_another_thread(known, reading):
        raise BadInputError("round.other_posts")
    if is_outdated(known, reading, fight.posts.spans(thread.address)):
        return None
    if reading.whole_to:
        since = reading.whole_from.timestamp() if reading.whole_from else 0
        Span(fight=fight.name, thread=thread.address, since=since, until=reading.whole_to.timestamp()).save(fight.db)
    return compare(known, reading)


def record(fight: Fight, news: Sequence[News], *, all_read: bool) -> None:
    """Only for a read that was complete, and was the GM's view. The caller holds a transaction."""
    health = fight.health()
    if any(news):
        current = fight.ledger.open_round().number
        timeline = timeline_of(fight, current - 2)
        for thread in news:
            for added in thread.added:
                number = timeline.round_of(thread.thread, added.at)
                number = min(number, added.follower.round) if added.follower else number
                is_history = timeline.is_history(added, thread.thread, current, health.last_read if all_read else None)
                fight.posts.add(thread.thread, added.post, added.at, number, None if is_history else current)
            for stored, post in thread.changed:
                fight.posts.update(stored, post, current)
        place_start(fight)
    health.save(fight.db, last_read=clock.now())


def _follow_moved_threads(fight: Fight, readings: Mapping[Thread, Reading]) -> bool:
    """A room with the very posts of one that has left the config is that room under a new address."""
    stored, has_moved = set(fight.posts.threads()), False
    for old in stored - {thread.address for thread in readings}:
        posts = {(one.forum_id, one.post.player, one.post.posted) for one in fight.posts.of_thread(old, -inf)}
        for thread, reading in readings.items():
            if thread.address not in stored and any((one.id, one.player, one.posted) in posts for one in reading.posts):
                with fight.transaction():
                    fight.posts.rename_thread(old, thread.address)
                has_moved = True
    return has_moved


class _Watch:
    """Knows how far back each thread of a fight is still watched, and what is stored of it."""

    def __init__(self, fight: Fight) -> None:
        self._fight = fight
        self._round = fight.ledger.open_round().number
        self._timeline = timeline_of(fight, self._round - 2)
        self._roster = accepted_roster(fight)
        self._merges = may_merge(fight.config, fight.settings.forum)
        self._stored = cache(self._select)

    def window(self, thread: Thread, *, thorough: bool) -> Window:
        look_back = self._opening(self._round - 1, thread)
        return replace(
            window_for(self._roster),
            since=look_back if thorough else self._opening(self._round, thread),
            look_back=look_back,
            thorough=thorough,
            known=[stored.post.model_copy(update={"id": stored.forum_id}) for stored in self._stored(thread)],
        )

    def known(self, thread: Thread, reading: Reading, all_readings: Iterable[Reading]) -> Known:
        posts = self._stored(thread)
        if not self._merges:
            return Known(thread.address, posts, self._since(thread), -inf)
        posts = self._select(thread, [host_id(post.id) for post in reading.posts])
        times = [post.posted.timestamp() for one in all_readings for post in one.posts if post.posted]
        passed = self._fight.posts.latest_time()
        opening = self._timeline.opening(self._round, thread.address)
        last_read = self._fight.health().last_read
        if opening and last_read and last_read >= opening:
            passed = max(passed, opening.timestamp())
        is_approved = self._fight.approvals.pending_summary() is not None
        settled = frozenset(stored.serial for stored in posts if stored.round < self._round + is_approved)
        known = Known(thread.address, posts, self._since(thread), max([passed, *times]), merges=True, settled=settled)
        return replace(known, before_summary=passed) if is_approved else known

    def _select(self, thread: Thread, forum_ids: Sequence[str] = ()) -> list[StoredPost]:
        return self._fight.posts.of_thread(thread.address, self._since(thread), forum_ids)

    def _since(self, thread: Thread) -> float:
        look_back = self._opening(self._round - 1, thread)
        return look_back.timestamp() if look_back else -inf

    def _opening(self, number: int, thread: Thread) -> datetime | None:
        opening = self._timeline.opening(number, thread.address)
        # Some forums tell only the minute.
        return opening.replace(second=0, microsecond=0) if opening else None


def _listed_threads(fight: Fight) -> list[Thread]:
    settings = fight.settings
    return [
        *(Thread(address, "game", settings.game) for address in settings.rooms),
        *(Thread(address, "private", settings.game) for address in settings.private_rooms),
        *(Thread(address, "discussion", settings.game) for address in settings.discussion or []),
    ]


def _imported_thread(fight: Fight, room: str | None) -> Thread:
    threads = _listed_threads(fight)
    if room is None and len(fight.settings.rooms) > 1:
        raise BadInputError("round.which_room", rooms=fight.settings.rooms)
    discussion = next((one for one in threads if one.channel == "discussion"), Thread(DISCUSSION, "discussion"))
    by_place = {str(place): thread for place, thread in enumerate(threads, 1) if thread.channel != "discussion"}
    choices = {DISCUSSION: discussion, **by_place, **{thread.address: thread for thread in threads}}
    require_known(room or fight.settings.rooms[0], choices, "--room")
    return choices[room or fight.settings.rooms[0]]
