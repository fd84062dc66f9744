"""What its rooms tell of a new fight: where they are, who is in them, and what was posted lately."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from roundkeeper import clock
from roundkeeper.config.load import require_known
from roundkeeper.config.settings import FightSettings
from roundkeeper.config.sites import USER_AGENT
from roundkeeper.setup.rooms import room_links
from roundkeeper.store.posts import StoredPost
from roundkeeper.sync.connection import Connection
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import origin
from roundkeeper_scraper.protocol import Character, Site, Thread, Window
from roundkeeper_scraper.registry import ENGINES
from roundkeeper_scraper.sources import Recognised, read_file, recognise

LOOK_BACK = timedelta(days=30)


@dataclass(frozen=True)
class Survey:
    characters: Sequence[Character] = ()
    posts: Sequence[StoredPost] = ()  # of all the rooms, in order, as the store would hold them
    last_gm_post: datetime | None = None
    first_post: datetime | None = None  # of a saved page


def locate(links: str, page: bytes, engine: str) -> list[Recognised]:
    """A room for each link, or else the page's one."""
    if engine:
        require_known(engine, ENGINES, "engine")
    rooms = [_located(link, engine) for link in room_links(links)] or [_located(page, engine)]
    if any((room.url, room.game) != (rooms[0].url, rooms[0].game) for room in rooms):
        raise BadInputError("setup.rooms_apart")
    return list(dict.fromkeys(rooms))


def _located(source: str | bytes, engine: str) -> Recognised:
    try:
        found = recognise(source, user_agent=USER_AGENT)
    except BadInputError:
        if not engine:
            raise
        found = Recognised(engine)
    found = replace(found, engine=engine or found.engine)
    if isinstance(source, bytes):
        return found
    return replace(found, url=found.url or origin(source), address=found.address or source)


def survey_forum(connection: Connection, fight: FightSettings, since: datetime | None) -> Survey:
    threads = [Thread(room, game=fight.game) for room in fight.rooms]

    def look() -> Survey:
        cast = {one.name: one for thread in threads for one in connection.forum.characters(thread)}
        posts = {thread.address: connection.forum.read(thread, Window(since=since)).posts for thread in threads}
        connection.forum.confirm_session()
        every_post = (post for of_room in posts.values() for post in of_room)
        return Survey(list(cast.values()), _as_stored(posts), _last_gm_post(every_post))

    return connection.call(look)


def survey_page(page: bytes, site: Site, room: Thread) -> Survey:
    posts = read_file(page, site=site, thread=room).posts
    if any(post.channel == "discussion" for post in posts):
        raise BadInputError("setup.discussion")
    cast = {name: post.player for post in posts if not post.gm and (name := post.character or post.player)}
    first = next((post.posted for post in posts if post.posted), None)
    # A page that ends with the GM's post holds the round before it.
    answered = posts[: max((place for place, post in enumerate(posts) if not post.gm), default=0)]
    characters = [Character(name, player) for name, player in cast.items()]
    return Survey(characters, _as_stored({room.address: posts}), _last_gm_post(answered), first)


def _as_stored(rooms: Mapping[str, Sequence[Post]]) -> list[StoredPost]:
    stored: list[StoredPost] = []
    for room, posts in rooms.items():
        at = clock.now().timestamp()
        for post in posts:
            # A part that the forum merged into a post may have no time of its own.
            at = post.posted.timestamp() if post.posted else at
            stored.append(StoredPost(len(stored) + 1, room, post.id, at, 0, None, False, False, post))
    return sorted(stored, key=lambda one: (one.at, one.serial))


def _last_gm_post(posts: Iterable[Post]) -> datetime | None:
    return max((post.posted for post in posts if post.gm and not post.character and post.posted), default=None)
