"""dm.am's next engine, through its JSON API."""

import json
import re
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from pydantic import ValidationError

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper import limits
from roundkeeper_scraper.addresses import check_site, origin, shown
from roundkeeper_scraper.engines.channels import in_channel
from roundkeeper_scraper.engines.dm3.posts import Entry, Persona, Resource, User, as_post
from roundkeeper_scraper.http import Client, RejectedError, Response, nothing_sent
from roundkeeper_scraper.profile import Profile
from roundkeeper_scraper.protocol import (
    Character,
    ForumError,
    NotSentError,
    Reading,
    Receipt,
    SessionLostError,
    SignInRefusedError,
    Site,
    Thread,
    Window,
)

PAGE_SIZE = 200
_GUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ROOM = re.compile(rf"(?i)(?:^|/rooms?/)({_GUID}|(?<=/)[0-9]{{1,6}})(?![\w-])")
GAME = re.compile(rf"(?i)/games?/({_GUID}|[a-z]{{5}})(?![\w-])")
_DISCUSSION = re.compile(r"/games?/([\w-]+)/comments")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
Item = TypeVar("Item", bound=Resource)


class _Paging(Resource):
    take: int
    total: int


class _List(Resource, Generic[Item]):
    resources: list[Item]


class _Page(_List[Entry]):
    paging: _Paging


class _One(Resource, Generic[Item]):
    resource: Item


class _Game(Resource):
    master: User
    assistants: list[User] = []


class _Room(Resource):
    id: str
    room_number: int


class _Me(Resource):
    """Only the status of this answer is known, so any of its fields may be absent."""

    id: str | None = None
    username: str | None = None
    user: User | None = None


class _SignIn(Resource):
    user: User | None = None
    two_factor_required: bool = False


class Dm3:
    needs_account = True
    can_publish = True

    def __init__(self, site: Site, profile: Profile, state: dict[str, Any]) -> None:
        self._site = site
        self._profile = profile
        self._base = site.url.rstrip("/").removesuffix("/v1")
        self._client = Client(site, state, cookie_name=profile.cookie)
        self._account: str | None = state.get("account")  # its id, or failing that its name
        self._masters: dict[str, dict[str, bool]] = dict(state.get("masters", {}))  # by game, then by user
        self._rooms: dict[str, str] = dict(state.get("rooms", {}))  # ids of those that were given by number
        self._totals: dict[str, int] = dict(state.get("totals", {}))  # of lists that ignore `createdFromUtc`

    def state(self) -> dict[str, Any]:
        kept = {"masters": dict(self._masters), "rooms": dict(self._rooms), "totals": dict(self._totals)}
        return self._client.state() | kept | {"account": self._account}

    def check_address(self, address: str) -> None:
        room = ROOM.search(address)
        check_site(address, self._base)
        if not _DISCUSSION.search(address) and not (room and (not room[1].isdigit() or GAME.search(address))):
            raise BadInputError("forum.bad_address", address=shown(address) or address, example=self._profile.example)

    def thread_key(self, thread: Thread) -> str:
        self.check_address(thread.address)
        if discussion := _DISCUSSION.search(thread.address):
            return f"{discussion[1]}/comments"
        room: str = ROOM.findall(thread.address)[0].lower()
        return f"{GAME.findall(thread.address)[0].lower()}/{int(room)}" if room.isdigit() else room

    def is_discussion(self, address: str) -> bool:
        return _DISCUSSION.search(address) is not None

    def sign_in(self) -> None:
        if not (self._site.login and self._site.password):
            raise SessionLostError("forum.cookie_expired" if self._site.cookie else "forum.no_credentials")
        credentials = {"email": self._site.login, "password": self._site.password, "rememberMe": True}
        response = self._client.post(f"{self._base}/v1/account/login", json=credentials)
        if response.status in (400, 401) and not _EMAIL.fullmatch(self._site.login.strip()):
            raise SignInRefusedError("forum.login_is_email")
        if response.status in (400, 401, 403):
            raise SignInRefusedError("forum.banned" if response.status == 403 else "forum.wrong_password")
        answer = self._parse(response, _SignIn)
        if answer.two_factor_required:
            raise SignInRefusedError("forum.two_factors")
        if answer.user is None:
            raise self._client.not_understood(response)
        self._account = answer.user.id

    def confirm_session(self) -> None:
        me = self._get("users/me/profile", _Me)
        self._account = (me.user.id if me.user else me.id) or self._account or me.username or ""

    def read(self, thread: Thread, window: Window) -> Reading:
        path = self._path(thread)
        entries, whole_from = self._entries(path, window)
        masters = self._masters_among(entries, thread)
        link = shown(thread.address) if origin(thread.address) else f"{self._base}/{path}"
        posts = (as_post(entry, masters, f"{link}?scrollTo={entry.id}") for entry in entries)
        return Reading([in_channel(post, thread.channel) for post in posts], whole_from)

    def discussion(self, game: str) -> Thread | None:
        return Thread(f"/games/{game}/comments", "discussion", game)

    def characters(self, thread: Thread) -> list[Character]:
        if not (game := _game_of(thread)):
            cast = {post.character: post.player for post in self.read(thread, Window()).posts if post.character}
            return [Character(name, player) for name, player in cast.items()]
        return [
            Character(persona.name, persona.author.username if persona.author else None, persona.is_npc)
            for persona in self._get(f"games/{quote(game)}/characters", _List[Persona]).resources
            if persona.status == "Active" and not persona.is_dead
        ]

    def send(self, thread: Thread, text: str) -> Receipt:
        self._profile.check_length(text)
        with nothing_sent():
            path = self._path(thread)
        body = {"text" if path.endswith("/comments") else "gameText": text}
        with nothing_sent(RejectedError):
            response = self._client.post(f"{self._base}/v1/{path}", json=body)
        if response.status == 401:
            raise NotSentError("forum.session_lost")
        if response.status >= 400:
            raise NotSentError("forum.refused", reason=f"{response.status} {_reason(response)}".strip())
        if response.location:
            raise self._client.not_understood(response)
        return Receipt()

    def _entries(self, path: str, window: Window) -> tuple[list[Entry], datetime | None]:
        """From `look_back` if that takes no more pages than from `since`, as far as the known posts tell."""
        start = window.since
        if window.since and window.look_back:
            in_round = sum(1 for post in window.known if post.posted and post.posted >= window.since)
            if len(window.known) // PAGE_SIZE == in_round // PAGE_SIZE:
                start = min(window.since, window.look_back)
        entries = None if path in self._totals else self._by_time(path, start)
        if entries is None:
            entries = self._from_the_end(path, start)
        return [entry for entry in entries if start is None or entry.created_utc >= start], start

    def _by_time(self, path: str, start: datetime | None) -> list[Entry] | None:
        """Each page starts at the last one's last time, so a deletion shifts nothing. None if times are ignored."""
        found: dict[str, Entry] = {}
        for _ in range(limits.MOST_PAGES):
            page = self._filtered_page(path, start)
            if start and any(entry.created_utc < start for entry in page.resources):
                self._totals[path] = page.paging.total
                return None
            found |= {entry.id: entry for entry in page.resources}
            if len(page.resources) >= page.paging.total or len(page.resources) < min(page.paging.take, PAGE_SIZE):
                return list(found.values())
            if not page.resources or page.resources[-1].created_utc == start:  # a whole page within one instant
                rest = self._backwards(path, start, None, page.paging.total)[0]
                return list((found | {entry.id: entry for entry in rest}).values())
            start = page.resources[-1].created_utc
        raise ForumError("forum.too_many_pages", pages=limits.MOST_PAGES)

    def _from_the_end(self, path: str, start: datetime | None) -> list[Entry]:
        entries, self._totals[path] = self._backwards(path, None, start, self._totals[path])
        return entries

    def _backwards(
        self, path: str, since: datetime | None, enough: datetime | None, total: int
    ) -> tuple[list[Entry], int]:
        """By offsets, last page first: a deletion only moves an entry to a page that is yet to be read."""
        entries: list[Entry] = []
        skip = max(total - 1, 0) // PAGE_SIZE * PAGE_SIZE
        for _ in range(limits.MOST_PAGES):
            page = self._page(path, since, skip)
            size, total = max(min(page.paging.take, PAGE_SIZE), 1), page.paging.total
            if not entries and skip + size < total:
                skip = (total - 1) // size * size
                continue
            entries = page.resources + entries
            if skip == 0 or (enough and entries and entries[0].created_utc < enough):
                return list({entry.id: entry for entry in entries}.values()), total
            skip = max(skip - size, 0)
        raise ForumError("forum.too_many_pages", pages=limits.MOST_PAGES)

    def _filtered_page(self, path: str, since: datetime | None) -> _Page:
        """The list of comments may refuse `createdFromUtc`, as well as ignore it."""
        try:
            return self._page(path, since)
        except ForumError as error:
            if error.params.get("status") != 400 or not path.endswith("/comments"):
                raise
        return self._page(path, None)

    def _page(self, path: str, since: datetime | None, skip: int = 0) -> _Page:
        query = {"skip": str(skip), "take": str(PAGE_SIZE)}
        if since:
            query["createdFromUtc"] = since.astimezone(UTC).isoformat().replace("+00:00", "Z")
        page = self._get(f"{path}?{urlencode(query)}", _Page)
        page.resources.sort(key=lambda entry: entry.created_utc)
        return page

    def _masters_among(self, entries: list[Entry], thread: Thread) -> set[str]:
        """The game is asked about only when someone new writes without a character."""
        if self._account is None:
            self.confirm_session()
        if not (game := _game_of(thread)):
            if not self._account:
                raise ForumError("forum.unknown_account")
            return {entry.author.id for entry in entries if entry.author and self._is_own(entry.author)}
        authors = {entry.author.id for entry in entries if entry.author and not entry.character}
        known = self._masters.get(game, {})
        if not known or not authors <= known.keys():
            found = self._get(f"games/{quote(game)}", _One[_Game]).resource
            masters = (found.master, *found.assistants)
            if self._account and not any(map(self._is_own, masters)):
                raise ForumError("forum.not_master", game=game)
            known = self._masters[game] = dict.fromkeys(authors, False) | known | {user.id: True for user in masters}
        return {user for user, is_master in known.items() if is_master}

    def _is_own(self, user: User) -> bool:
        return self._account in (user.id, user.username)

    def _path(self, thread: Thread) -> str:
        self.check_address(thread.address)
        if discussion := _DISCUSSION.search(thread.address):
            return f"games/{discussion[1]}/comments"
        room = ROOM.findall(thread.address)[0].lower()
        if not room.isdigit():
            return f"rooms/{room}/posts"
        game = GAME.findall(thread.address)[0]
        if (key := f"{game}/{int(room)}") not in self._rooms:
            rooms = self._get(f"games/{game}/rooms", _List[_Room]).resources
            self._rooms = {f"{game}/{found.room_number}": found.id for found in rooms} | self._rooms
        if key not in self._rooms:
            raise ForumError("forum.no_access", url=shown(thread.address))
        return f"rooms/{quote(self._rooms[key])}/posts"

    def _get(self, path: str, shape: type[Item]) -> Item:
        if not self._client.has_session:
            raise SessionLostError("forum.session_lost")
        response = self._client.get(f"{self._base}/v1/{path}")
        if response.status == 401:
            raise SessionLostError("forum.session_lost")
        if response.status in (403, 404) and shape is not _Me:
            self.confirm_session()  # a guest is told the same of a closed room
            raise ForumError("forum.no_access", url=shown(response.url))
        return self._parse(response, shape)

    def _parse(self, response: Response, shape: type[Item]) -> Item:
        if response.status >= 400:
            raise ForumError("forum.status", url=shown(response.url), status=response.status)
        try:
            return shape.model_validate(json.loads(response.text))
        except (ValueError, RecursionError):
            raise self._client.not_understood(response) from None


class _Problem(Resource):
    title: str = ""
    errors: dict[str, list[str]] = {}


def _reason(response: Response) -> str:
    try:
        problem = _Problem.model_validate_json(response.text)
    except ValidationError:
        return ""
    faults = (f"{field}: {', '.join(kinds)}" for field, kinds in problem.errors.items())
    return "; ".join(filter(None, [problem.title, *faults]))[:200]


def _game_of(thread: Thread) -> str | None:
    return thread.game or next(iter(GAME.findall(thread.address)), None)
