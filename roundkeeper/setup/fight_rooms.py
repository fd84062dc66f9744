"""Adds a room to a fight, and takes one out. Each returns why the forum could not be read since, if so."""

from typing import Any, Literal

from roundkeeper import clock
from roundkeeper.config.load import load_config
from roundkeeper.config.sites import site_of
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.changing import change_config, of_fight
from roundkeeper.setup.fight_settings import change_fight, reconfigured
from roundkeeper.setup.rooms import MOST_ROOMS, check_room, links_in, room_key
from roundkeeper.setup.signing_in import needs_link
from roundkeeper.sync.connection import Connection
from roundkeeper_resolver.records.posts import Channel
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_scraper.addresses import origin, without_session
from roundkeeper_scraper.protocol import Thread, Window
from roundkeeper_scraper.registry import check_address, connect

_KEYS: dict[Channel, Literal["rooms", "private_rooms", "discussion"]] = {
    "game": "rooms",
    "private": "private_rooms",
    "discussion": "discussion",
}
# These are about the link. Any other failure is the forum's, and passes.
_OF_THE_LINK = ("forum.no_access", "forum.not_master")


def rooms_of(fight: Fight) -> dict[Channel, list[str]]:
    settings, own = fight.settings, own_discussion(fight)
    talk = ([own] if own else []) if settings.discussion is None else settings.discussion
    return {"game": list(settings.rooms), "private": list(settings.private_rooms), "discussion": list(talk)}


def own_discussion(fight: Fight) -> str | None:
    """The game's own, where the forum has such a thing."""
    game = fight.settings.game
    thread = connect(site_of(fight.config, fight.settings.forum), {}).discussion(game) if game else None
    return thread.address if thread else None


def add_rooms(fight: Fight, channel: Channel, pasted: str) -> list[ProblemError]:
    unread: list[ProblemError] = []
    with reconfigured(fight, reread=unread):
        present = _as_it_is(fight)
        rooms = rooms_of(present)
        for link in _links(pasted):
            _check(present, channel, address := without_session(link), rooms)
            rooms[channel].append(address)
        change_config(fight.config.file, of_fight(fight.name, **{_KEYS[channel]: rooms[channel]}))
    return unread


def add_own_discussion(fight: Fight) -> list[ProblemError]:
    unread: list[ProblemError] = []
    with reconfigured(fight, reread=unread):
        own = own_discussion(fight)
        others = [room for room in rooms_of(_as_it_is(fight))["discussion"] if room != own]
        change_config(fight.config.file, of_fight(fight.name, discussion=[own, *others] if own and others else None))
    return unread


def remove_room(fight: Fight, address: str) -> list[ProblemError]:
    """Its posts stay in the store, and count again if it is put back."""
    unread: list[ProblemError] = []
    with reconfigured(fight, reread=unread):
        present = _as_it_is(fight)
        rooms, summary_rooms = rooms_of(present), present.settings.summary_rooms
        if (channel := next((channel for channel in rooms if address in rooms[channel]), None)) is None:
            raise ProblemError("settings.room_gone")
        if rooms["game"] == [address]:
            raise BadInputError("settings.last_room")
        if summary_rooms == [address]:
            raise BadInputError("settings.last_summary_room")
        _require_nothing_on_its_way(present, [address])
        changes: dict[str, Any] = {_KEYS[channel]: [room for room in rooms[channel] if room != address]}
        changes["summary_rooms"] = [room for room in summary_rooms if room != address] or None
        change_config(fight.config.file, of_fight(fight.name, **changes))
    return unread


def set_summary_rooms(fight: Fight, chosen: list[str], seen: str) -> None:
    rooms = fight.settings.rooms
    if set(chosen) - set(rooms):
        raise ProblemError("settings.room_gone")
    if not chosen:
        raise BadInputError("settings.no_summary_room")
    _require_nothing_on_its_way(fight, [room for room in rooms if room not in chosen])
    summary_rooms = None if set(chosen) == set(rooms) else [room for room in rooms if room in chosen]
    change_fight(fight, of_fight(fight.name, summary_rooms=summary_rooms), seen=seen)


def _links(pasted: str) -> list[str]:
    links = links_in(pasted)
    if not links or not all(map(origin, links)):
        raise BadInputError("settings.not_a_link")
    if len(links) > MOST_ROOMS:
        raise BadInputError("setup.many_rooms", most=MOST_ROOMS)
    return links


def _as_it_is(fight: Fight) -> Fight:
    """The rooms may have changed while its lock was awaited."""
    return Fight(load_config(fight.config.file), fight.db, fight.name)


def _require_nothing_on_its_way(fight: Fight, rooms: list[str]) -> None:
    if any(copy.room in rooms and copy.is_in_doubt for copy in fight.approvals.pending_copies()):
        raise ProblemError("settings.in_doubt")


def _check(fight: Fight, channel: Channel, address: str, rooms: dict[Channel, list[str]]) -> None:
    config = fight.config
    if needs_link(fight):
        raise BadInputError("settings.nothing_to_poll")
    check_address(site_of(config, fight.settings.forum), address)
    if channel != "discussion":
        check_room(config, fight.db, fight.name, address)
    listed = [room_key(config, fight.name, room) for one in rooms.values() for room in one]
    if room_key(config, fight.name, address) in listed:
        raise BadInputError("settings.room_listed")
    try:
        connection = Connection(config, fight.db, fight.settings.forum)
        if connection.can_read(fight.settings) and not fight.settings.is_suspended:
            thread = Thread(address, channel, fight.settings.game)
            connection.call(lambda: connection.forum.read(thread, Window(since=clock.now())))
    except ProblemError as problem:
        if problem.code in _OF_THE_LINK:
            raise BadInputError("settings.room_closed") from None
