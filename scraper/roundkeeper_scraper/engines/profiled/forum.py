"""A forum that a profile describes: reading a thread, and replying to it."""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.addresses import check_site, shown
from roundkeeper_scraper.engines.browsing import REFUSED, Browsing
from roundkeeper_scraper.engines.channels import in_channel
from roundkeeper_scraper.engines.profiled.answers import awaits_moderator, forums_words, is_flood
from roundkeeper_scraper.engines.profiled.date_order import DateOrder
from roundkeeper_scraper.engines.profiled.entries import ends_with_held
from roundkeeper_scraper.engines.profiled.lag import Lag
from roundkeeper_scraper.engines.profiled.paging import Pager
from roundkeeper_scraper.engines.profiled.threads import Topic
from roundkeeper_scraper.engines.profiled.zones import Zones
from roundkeeper_scraper.html.document import Document
from roundkeeper_scraper.html.forms import control_for
from roundkeeper_scraper.http import Response
from roundkeeper_scraper.profile import ForumProfile
from roundkeeper_scraper.protocol import (
    Character,
    ForumError,
    NotSentError,
    NotUnderstoodError,
    Reading,
    Receipt,
    SignInRefusedError,
    Site,
    Thread,
    Window,
)
from roundkeeper_scraper.windows import live_reading


class Profiled(Browsing[ForumProfile]):
    needs_account = False

    def __init__(self, site: Site, profile: ForumProfile, state: dict[str, Any]) -> None:
        super().__init__(site, profile, state)
        self._zones = Zones(site, state.get("zones", {}))
        self._date_order = DateOrder(site, profile, state.get("month_first", {}))
        self._lag = Lag(state.get("lag"))
        self.can_publish = bool(profile.reply_url) and self._needs_session
        if self._needs_session and not profile.signed_in:
            raise BadInputError("invalid.missing", place="profile.signed_in")
        if not (profile.time or profile.time_attribute):
            raise BadInputError("invalid.missing", place="profile.time")

    def state(self) -> dict[str, Any]:
        times = {"zones": self._zones.state(), "month_first": dict(self._date_order.state), "lag": self._lag.seconds}
        return super().state() | times

    def check_address(self, address: str) -> None:
        self._topic(address)

    def thread_key(self, thread: Thread) -> str:
        return self._topic(thread.address).id

    def is_discussion(self, address: str) -> bool:
        return False

    def sign_in(self) -> None:
        if self._site.password and not self._profile.sign_in_url:
            raise SignInRefusedError("forum.cookie_only")
        super().sign_in()

    def read(self, thread: Thread, window: Window) -> Reading:
        topic = self._topic(thread.address)
        pager, first = self._pager(topic, window), self._profile.first_page
        last_read = self._zones.last_reads.get(topic.id)
        try:
            pages = pager.run(self._last_pages.get(topic.id, first), self._edges)
        except NotUnderstoodError:
            # The page at which the thread ended may be empty now that posts were deleted.
            if self._last_pages.pop(topic.id, first) == first:
                raise
            pages = pager.run(first, self._edges)
        self._last_pages[topic.id] = pages[-1].extent.place
        if len(pages) > 1 and pages[0].posts:
            self._edges.note(topic.id, pages[1].top, pages[0].posts[-1], window)
        posts = {post.id: in_channel(post, thread.channel) for page in pages for post in page.posts}
        held = {post.id: in_channel(post, thread.channel) for page in pages for post in page.held}
        reading = live_reading(list(posts.values()), window, pages[0].run_start(first))
        waiting = [post for post in held.values() if post.id not in posts]
        # In a zone that is only assumed, an old post may look as if it came after the last read.
        since = last_read.at if last_read and not self._zones.is_assumed else None
        at = self._lag.time_of(pages[-1].fetched.response.date, reading.posts, since)
        return replace(reading, held=waiting, warnings=pager.warnings, zone_assumed=self._zones.is_assumed, at=at)

    def discussion(self, game: str) -> Thread | None:
        return None

    def characters(self, thread: Thread) -> list[Character]:
        """The forum has none, so each player who wrote on the last page stands for one."""
        entries = self._pager(self._topic(thread.address), Window()).last_entries()
        players = dict.fromkeys(entry.player for entry in entries if not entry.gm)
        return [Character(player, player) for player in players if player]

    def send(self, thread: Thread, text: str) -> Receipt:
        if not self.can_publish:
            error = NotSentError("forum.no_credentials" if self._profile.reply_url else "forum.read_only")
            error.manual_only = True
            raise error
        return super().send(thread, text)

    @property
    def _needs_session(self) -> bool:
        """With no way to sign in, a `login` alone only says which posts are the GM's."""
        site = self._site
        return bool(site.password or site.cookie or self._had_session or (site.login and self._profile.sign_in_url))

    def _is_signed_in(self, page: Document) -> bool:
        return page.find(self._profile.signed_in) is not None

    def _reply_url(self, thread: Thread) -> str:
        return self._topic(thread.address).filled(self._profile.reply_url)

    def _reply_page(self, thread: Thread) -> tuple[Response, Document]:
        served, page = super()._reply_page(thread)
        key = self._profile.reply_key
        if not key or control_for(page.frame, "textarea", self._profile.text_field):
            return served, page
        topic = self._topic(thread.address)
        _, first = self._open(topic.url(self._profile.first_page))
        links = [*first.links(f"={topic.id}"), thread.address, *first.links(f"{key}=")]
        values = [value for link in links for value in parse_qs(link.partition("#")[0].partition("?")[2]).get(key, [])]
        if not values:
            return served, page
        return self._open(f"{self._reply_url(thread)}&{urlencode({key: values[0]})}", allowed=REFUSED)

    def _refusals(self, answer: Document, served: Document | None) -> list[str]:
        if served is None:
            return answer.texts(self._profile.refusal) or answer.texts(self._profile.notice)
        standing = served.texts(self._profile.refusal)
        new = [text for text in answer.texts(self._profile.refusal) if text not in standing]
        return [text for text in new if not awaits_moderator(self._profile, text)]

    def _receipt(self, answer: Response, served: Document, text: str) -> Receipt:
        try:
            page = self._document(self._client.get(answer.location) if answer.location else answer)
        except ForumError:
            return Receipt()  # the post was taken, whatever became of the page after it
        words = forums_words(self._profile, page, served, text) + page.texts(self._profile.refusal)
        words = [line for line in words if line not in served.texts(self._profile.refusal)]
        if any(awaits_moderator(self._profile, line) for line in words):
            return Receipt(held=True)
        if not answer.location and (flood := list(filter(is_flood, words))):
            raise self._refused(flood[:1], answer)
        return Receipt(held=ends_with_held(page, self._profile))

    def _topic(self, address: str) -> Topic:
        check_site(address, self._base)
        if not (topic := Topic.at(address, self._base, self._profile)):
            raise BadInputError("forum.bad_address", address=shown(address) or address, example=self._profile.example)
        return topic

    def _pager(self, topic: Topic, window: Window) -> Pager:
        return Pager(self._site, topic, window, self._open_page, self._client, self._zones, self._date_order)

    def _open_page(self, url: str, may_be_gone: bool) -> tuple[Response, Document]:
        response, page = self._open(url, allowed=(404,) if may_be_gone else ())
        is_closed = response.status != 404 and not page.posts and page.find("input[type=password i]")
        if is_closed and not self._needs_session:
            raise ForumError("forum.no_credentials")
        return response, page
