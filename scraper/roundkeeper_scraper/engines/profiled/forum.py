"""A live thread. It is read from its last page back, so a deletion can repeat a post but not hide one."""

from dataclasses import dataclass
from typing import Any

from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper import limits
from roundkeeper_scraper.addresses import check_site, shown
from roundkeeper_scraper.engines.browsing import Browsing
from roundkeeper_scraper.engines.channels import in_channel
from roundkeeper_scraper.engines.profiled.page import PageReader
from roundkeeper_scraper.engines.profiled.threads import Topic
from roundkeeper_scraper.html.document import Document, UnreadableError
from roundkeeper_scraper.profile import ForumProfile
from roundkeeper_scraper.protocol import (
    Character,
    ForumError,
    NotSentError,
    NotUnderstoodError,
    Reading,
    SignInRefusedError,
    Site,
    Thread,
    Window,
)
from roundkeeper_scraper.windows import is_before, live_reading


@dataclass(frozen=True)
class _Page:
    place: int  # its number, or its offset
    posts: list[Post]
    linked: set[int]

    @property
    def top(self) -> str:
        return " ".join(post.id for post in self.posts[:2])


class Profiled(Browsing[ForumProfile]):
    needs_account = False

    def __init__(self, site: Site, profile: ForumProfile, state: dict[str, Any]) -> None:
        super().__init__(site, profile, state)
        self.can_publish = bool(profile.reply_url) and self._needs_session
        if self._needs_session and not profile.signed_in:
            raise BadInputError("invalid.missing", place="profile.signed_in")
        if not (profile.time or profile.time_attribute):
            raise BadInputError("invalid.missing", place="profile.time")

    def check_address(self, address: str) -> None:
        self._topic(address)

    def sign_in(self) -> None:
        if self._site.password and not self._profile.sign_in_url:
            raise SignInRefusedError("forum.cookie_only")
        super().sign_in()

    def read(self, thread: Thread, window: Window) -> Reading:
        topic = self._topic(thread.address)
        try:
            pages = self._pages(topic, window)
        except NotUnderstoodError:
            # The page at which the thread ended may be empty now that posts were deleted.
            if self._last_pages.pop(topic.id, self._profile.first_page) == self._profile.first_page:
                raise
            pages = self._pages(topic, window)
        self._last_pages[topic.id] = pages[-1].place
        if len(pages) > 1:
            self._edges.note(topic.id, pages[1].top, pages[0].posts[-1], window)
        posts = {post.id: in_channel(post, thread.channel) for page in pages for post in page.posts}
        return live_reading(list(posts.values()), window, self._run_start(pages[0]))

    def discussion(self, game: str) -> Thread | None:
        return None

    def characters(self, thread: Thread) -> list[Character]:
        """The forum has none, so each player who wrote on the last page stands for one."""
        topic = self._topic(thread.address)
        reader = PageReader(self._site, self._profile, Window())
        page = self._page(topic, self._profile.first_page, reader)
        if page and (last := max(page.linked, default=page.place)) > page.place:
            page = self._page(topic, last, reader)
        players = dict.fromkeys(post.player for post in page.posts if not post.gm) if page else {}
        return [Character(player, player) for player in players if player]

    def send(self, thread: Thread, text: str) -> None:
        if not self.can_publish:
            error = NotSentError("forum.no_credentials" if self._profile.reply_url else "forum.read_only")
            error.manual_only = True
            raise error
        super().send(thread, text)

    @property
    def _needs_session(self) -> bool:
        """With no way to sign in, a `login` alone only says which posts are the GM's."""
        site = self._site
        return bool(site.password or site.cookie or self._had_session or (site.login and self._profile.sign_in_url))

    def _is_signed_in(self, page: Document) -> bool:
        return page.find(self._profile.signed_in) is not None

    def _reply_url(self, thread: Thread) -> str:
        return self._topic(thread.address).filled(self._profile.reply_url)

    def _refusals(self, answer: Document, served: Document | None) -> list[str]:
        if served is None:
            return answer.texts(self._profile.refusal) or answer.texts(self._profile.notice)
        standing = served.texts(self._profile.refusal)
        return [text for text in answer.texts(self._profile.refusal) if text not in standing]

    def _topic(self, address: str) -> Topic:
        check_site(address, self._base)
        if not (topic := Topic.at(address, self._base, self._profile)):
            raise BadInputError("forum.bad_address", address=shown(address) or address, example=self._profile.example)
        return topic

    def _pages(self, topic: Topic, window: Window) -> list[_Page]:
        """In the thread's order, each one fetched after all that follow it."""
        reader = PageReader(self._site, self._profile, window)
        place = self._last_pages.get(topic.id, self._profile.first_page)
        unread, absent = {self._profile.first_page}, set[int]()
        pages: list[_Page] = []
        for _ in range(limits.MOST_PAGES):
            if page := self._page(topic, place, reader):
                pages.insert(0, page)
                unread |= page.linked
            else:
                absent.add(place)
            unread -= absent | {read.place for read in pages}
            place = max(unread, default=-1)
            if pages and place < pages[0].place and self._reaches(topic, pages[0], window):
                return pages
            unread |= {read.place for read in pages if read.place < place}
            pages = [read for read in pages if read.place > place]
        raise ForumError("forum.too_many_pages", pages=limits.MOST_PAGES)

    def _reaches(self, topic: Topic, page: _Page, window: Window) -> bool:
        first = self._run_start(page)
        return first is None or is_before(first, window.since) or self._edges.opens(topic.id, page.top, window)

    def _run_start(self, page: _Page) -> Post | None:
        """The second post and not the first, since a forum may pin one to the top of every page."""
        return None if page.place == self._profile.first_page else page.posts[:2][-1]

    def _page(self, topic: Topic, place: int, reader: PageReader) -> _Page | None:
        """None for a page past the end, which forums answer with an error, or with another page."""
        is_first = place == self._profile.first_page
        response, document = self._open(topic.url(place), allowed=() if is_first else (404,))
        if response.status == 404:
            return None
        try:
            posts = reader.read(document)
        except UnreadableError as error:
            raise self._client.not_understood(response, error.code) from None
        if not posts:
            if document.find("input[type=password i]") and not self._needs_session:
                raise ForumError("forum.no_credentials")
            raise self._client.not_understood(response)
        linked = {page for link in document.links(topic.id) if (page := topic.page_of(link)) is not None}
        if onward := document.find(self._profile.next):
            following = topic.page_of(document.resolve(str(onward.get("href", ""))))
            if following is None or (is_first and following <= place):
                raise self._client.not_understood(response)
            if following <= place:
                return None
        if topic.page_of(response.url) not in (place, None) and not is_first:
            return None
        template = self._profile.post_url
        urls = (topic.filled(template, post=post.id) if template else topic.url(place) for post in posts)
        return _Page(
            place, [post.model_copy(update={"url": url}) for post, url in zip(posts, urls, strict=True)], linked
        )
