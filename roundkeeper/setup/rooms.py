"""Whether a link can be a fight's room."""

import re

from sqlite_utils import Database

from roundkeeper.config.settings import Config
from roundkeeper.config.sites import site_of
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin, same_site
from roundkeeper_scraper.protocol import Site, Thread
from roundkeeper_scraper.registry import is_discussion, thread_key

MOST_ROOMS = 20


def links_in(text: str) -> list[str]:
    """Each of them, however they were parted, or pasted with nothing between."""
    pieces = re.split(r"(?i)\s+|(?<!=)(?=https?://)", text)
    return list(dict.fromkeys(filter(None, (piece.strip(",;<>«»\"'") for piece in pieces))))


def room_links(text: str) -> list[str]:
    """The links to a new fight's rooms, refused before any is opened if they cannot be that."""
    links = links_in(text)
    if not all(map(origin, links)):
        raise BadInputError("setup.bad_link")
    if len(links) > MOST_ROOMS:
        raise BadInputError("setup.many_rooms", most=MOST_ROOMS)
    if not all(same_site(link, links[0]) for link in links):
        raise BadInputError("setup.rooms_apart")
    if any(is_discussion(Site(engine), link) for link in links for engine in ("dm2", "dm3")):
        raise BadInputError("setup.discussion")
    return links


def check_room(config: Config, db: Database, fight: str, address: str, *, may_share: bool = False) -> None:
    """For a room or a private thread of `fight`, whether or not `config` lists it yet. No request is made."""
    settings = config.fights[fight]
    if is_discussion(site_of(config, settings.forum), address):
        raise BadInputError("setup.discussion")
    own = [*settings.rooms, *settings.private_rooms]
    key = thread_key(site_of(config, settings.forum), Thread(address, game=settings.game))
    if any(other != address and room_key(config, fight, other) == key for other in own):
        raise BadInputError("setup.room_twice")
    if not may_share and (others := fights_in(config, db, fight, address)):
        raise BadInputError("setup.room_in_use", title=others[0].title)


def fights_in(config: Config, db: Database, fight: str, address: str) -> list[Fight]:
    """The other fights that are neither over nor archived, and have this thread for a room, however it is spelled."""
    url, key = config.forums[config.fights[fight].forum].url, room_key(config, fight, address)
    found = (
        Fight(config, db, name)
        for name, other in config.fights.items()
        if key and name != fight and not other.archived and same_site(config.forums[other.forum].url, url)
        if key in (room_key(config, name, room) for room in (*other.rooms, *other.private_rooms))
    )
    return [other for other in found if standing(other).state != "published"]


def room_key(config: Config, fight: str, address: str) -> str | None:
    settings = config.fights[fight]
    try:
        return thread_key(site_of(config, settings.forum), Thread(address, game=settings.game))
    except BadInputError:
        return None
