"""A live room or discussion. It is read from its last page back, so a deletion can repeat a post but not hide one."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl
from zoneinfo import ZoneInfo

from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper import limits
from roundkeeper_scraper.addresses import check_site, shown
from roundkeeper_scraper.engines.browsing import Browsing
from roundkeeper_scraper.engines.channels import in_channel
from roundkeeper_scraper.engines.dm2.authors import Authors
from roundkeeper_scraper.engines.dm2.comments import is_empty_discussion
from roundkeeper_scraper.engines.dm2.identity import identified, stamp
from roundkeeper_scraper.engines.dm2.landmarks import CLOSED, EMPTY, MASTERS, ROOM_HEADING, SIGNED_IN, TIME, Sighting
from roundkeeper_scraper.engines.dm2.page import PageReader
from roundkeeper_scraper.html.document import Document, UnreadableError, text_of
from roundkeeper_scraper.html.forms import Form, control_for
from roundkeeper_scraper.profile import Dm2Profile
from roundkeeper_scraper.protocol import Character, ForumError, NotSentError, Reading, Site, Thread, Window
from roundkeeper_scraper.windows import is_before, live_reading, reaches_known

_KEYS = {"Session.aspx": ("module", "room"), "Comments.aspx": ("contentId", "contentType")}
_MASTERS_VOICE = re.compile(rf"(?:{'|'.join(MASTERS)})(?: \(.*\))?")
_ADDING_FAILED = re.compile(r"Ошибка добавления сообщения[^?]{0,100}\??")


def thread_path(address: str) -> str | None:
    """The address of a room or a discussion and nothing else, since a link can also delete a post."""
    query = _query(address)
    for script, keys in _KEYS.items():
        values = [query.get(key.lower(), "") for key in keys]
        if re.search(rf"(?i)(?:^|/){re.escape(script)}\?", address) and all(map(_is_number, values)):
            return f"{script}?" + "&".join(f"{key}={value}" for key, value in zip(keys, values, strict=True))
    return None


@dataclass(frozen=True)
class _Page:
    sightings: list[Sighting]
    first: int  # the number of its first post
    linked: int  # the last page of the thread that it links to

    @property
    def top(self) -> str:
        """A deletion gives its number to the next post, which may have its minute and its author too."""
        return f"{self.first} {sha256(self.sightings[0].post.model_dump_json().encode()).hexdigest()[:16]}"


class Dm2(Browsing[Dm2Profile]):
    needs_account = True
    can_publish = True
    _usual_sign_in = "Login.aspx"

    def __init__(self, site: Site, profile: Dm2Profile, state: dict[str, Any]) -> None:
        super().__init__(site, profile, state)
        self._served_size: int | None = state.get("served_size")  # if the forum ignores the one asked for

    def state(self) -> dict[str, Any]:
        return super().state() | {"served_size": self._served_size}

    def check_address(self, address: str) -> None:
        check_site(address, self._base)
        if not thread_path(address) and not _is_number(address):
            raise BadInputError("forum.bad_address", address=shown(address) or address, example=self._profile.example)

    def thread_key(self, thread: Thread) -> str:
        return self._path(thread)

    def is_discussion(self, address: str) -> bool:
        return (thread_path(address) or "").startswith("Comments")

    def read(self, thread: Thread, window: Window) -> Reading:
        path, reader = self._path(thread), self._reader(window)
        page = self._last_page(path, reader)
        posts = self._posts(path, page)
        for _ in range(limits.MOST_PAGES):
            if page.first == 1 or is_before(posts[0], window.since) or self._edges.opens(path, page.top, window):
                named = identified([in_channel(post, thread.channel) for post in posts], window.known)
                if page.first == 1 or reaches_known([post.id for post in named], window):
                    return live_reading(named, window, None if page.first == 1 else named[0])
            earlier = self._page_with(path, page.first - 1, reader)
            posts = self._not_repeated(path, earlier, page, posts, reader) + posts
            self._edges.note(path, page.top, earlier.sightings[-1].post, window)
            page = earlier
        raise ForumError("forum.too_many_pages", pages=limits.MOST_PAGES)

    def discussion(self, game: str) -> Thread | None:
        return None

    def characters(self, thread: Thread) -> list[Character]:
        posts = [sighting.post for sighting in self._last_page(self._path(thread), self._reader(Window())).sightings]
        masters = {post.player for post in posts if post.gm}
        cast = {post.character: post.player for post in posts if post.character}
        return [Character(name, player, npc=player in masters) for name, player in cast.items()]

    @property
    def _needs_session(self) -> bool:
        return True

    @property
    def _size(self) -> int:
        return self._served_size or self._profile.page_size

    def _is_signed_in(self, page: Document) -> bool:
        # Where no selector parts the posts from the frame, only a link or a button is the forum's own word.
        controls = [*page.texts("a, button"), *(str(tag.get("value")) for tag in page.frame.find_all("input"))]
        words = [page.text] if page.posts or not TIME.search(page.text) else []
        return any(SIGNED_IN.search(text) for text in (*words, *controls))

    def _is_guest_view(self, page: Document) -> bool:
        landmarks = (CLOSED, EMPTY, ROOM_HEADING)
        return super()._is_guest_view(page) or any(landmark.search(page.text) for landmark in landmarks)

    def _reply_url(self, thread: Thread) -> str:
        return self._base + self._path(thread)

    def _complete(self, form: Form, page: Document) -> None:
        # A deputy with no characters is not asked whose post it is.
        if (voices := control_for(page.frame, "select", "От лица:")) and not form.choose(voices, _MASTERS_VOICE):
            raise NotSentError("forum.no_master_voice")

    def _refusals(self, answer: Document, served: Document | None) -> list[str]:
        words = _ADDING_FAILED.findall(answer.text) or answer.texts(self._profile.refusal)
        if served is None or not words:
            return words
        # A notice can also come with a post that was taken.
        standing = {*served.texts(self._profile.refusal), *_ADDING_FAILED.findall(served.text)}
        by_masters = [text for text in map(text_of, answer.posts) if text.startswith(MASTERS)]
        return [] if set(by_masters) - set(map(text_of, served.posts)) else [w for w in words if w not in standing]

    def _path(self, thread: Thread) -> str:
        self.check_address(thread.address)
        path = thread_path(thread.address) or thread_path(f"Session.aspx?module={thread.game}&room={thread.address}")
        if not path:
            raise BadInputError("forum.bad_address", address=thread.address, example=self._profile.example)
        return path

    def _reader(self, window: Window) -> PageReader:
        return PageReader(self._profile, Authors(window), ZoneInfo(self._site.timezone))

    def _last_page(self, path: str, reader: PageReader) -> _Page:
        """A room opens on it. A discussion opens on its first, so we go on from where it ended before."""
        if path.startswith("Session"):
            page = self._page(path, None, reader)
            number = page.first // self._size + 1
            if len(page.sightings) != self._size or page.linked <= number:
                return page
        else:
            number = self._last_pages.get(path, 1)
            page = self._page(path, number, reader)
            if not page.sightings and number > 1:
                number, page = 1, self._page(path, 1, reader)
        for _ in range(limits.MOST_PAGES):
            if not (onward := self._onward(path, number, page, reader)):
                self._last_pages[path] = number
                return page
            number, page = onward
        raise ForumError("forum.too_many_pages", pages=limits.MOST_PAGES)

    def _onward(self, path: str, number: int, page: _Page, reader: PageReader) -> tuple[int, _Page] | None:
        """The last page that is linked to, or else the next: the links may count in pages of another size."""
        if page.linked > number or (not page.linked and len(page.sightings) >= self._size):
            for following in sorted({max(page.linked, number + 1), number + 1}, reverse=True):
                if (later := self._page(path, following, reader)).sightings and later.first > page.first:
                    return following, later
        return None

    def _page_with(self, path: str, post: int, reader: PageReader) -> _Page:
        """The page that holds the post of this number, whatever size the forum serves."""
        for _ in range(2):
            number = (post - 1) // self._size + 1
            page = self._page(path, number, reader)
            if page.first <= post < page.first + len(page.sightings):
                return page
            served = (page.first - 1) // (number - 1) if number > 1 else len(page.sightings)
            self._served_size = served or None
        self._served_size = None
        raise ForumError("forum.changed")

    def _not_repeated(
        self, path: str, earlier: _Page, later: _Page, read: list[Post], reader: PageReader
    ) -> list[Post]:
        """The earlier page's posts, less those that a deletion has moved onto it from the later one."""
        seen = {(stamp(post), post.version().model_dump_json()) for post in read[: len(earlier.sightings)]}
        stamps = {seen_stamp for seen_stamp, _ in seen}
        posts = [
            post
            for post in self._posts(path, earlier)
            if stamp(post) not in stamps or (stamp(post), post.version().model_dump_json()) not in seen
        ]
        # One author and minute on both pages: two posts, unless one was both moved and edited just now.
        if any(stamp(post) in stamps for post in posts):
            again = self._page_with(path, later.first, reader)
            if again.sightings[0] != later.sightings[0]:
                raise ForumError("forum.changed")
        return posts

    def _posts(self, path: str, page: _Page) -> list[Post]:
        url = self._url(path, (page.first - 1) // self._size + 1)
        return [sighting.post.model_copy(update={"url": url}) for sighting in page.sightings]

    def _url(self, path: str, number: int | None) -> str:
        return f"{self._base}{path}{f'&page={number}' if number else ''}&pagesize={self._profile.page_size}"

    def _page(self, path: str, number: int | None, reader: PageReader) -> _Page:
        response, document = self._open(self._url(path, number))
        try:
            sightings, frame = reader.read(document)
        except UnreadableError as error:
            raise self._client.not_understood(response, error.code) from None
        except BadInputError:
            raise self._client.not_understood(response) from None
        if not sightings and CLOSED.search(frame):
            raise ForumError("forum.no_access", url=shown(response.url))
        first = (sightings[0].number or 0) if sightings else 1
        in_a_row = [sighting.number for sighting in sightings] == list(range(first, first + len(sightings)))
        is_empty = EMPTY.search(frame) or (path.startswith("Comments") and is_empty_discussion(frame))
        if not in_a_row or not first or not (sightings or is_empty):
            raise self._client.not_understood(response)
        pages = (_query(link).get("page", "") for link in document.links("page=") if thread_path(link) == path)
        return _Page(sightings, first, max(map(int, filter(_is_number, pages)), default=0))


def _query(address: str) -> dict[str, str]:
    return {key.lower(): value for key, value in parse_qsl(address.partition("#")[0].partition("?")[2])}


def _is_number(text: str) -> bool:
    return re.fullmatch("[0-9]{1,12}", text) is not None
