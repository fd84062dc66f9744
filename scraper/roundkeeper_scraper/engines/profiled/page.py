"""The posts of a thread's page."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from bs4 import Tag

from roundkeeper_resolver.records.posts import Post, PrivateBlock
from roundkeeper_scraper.engines.profiled.plugins import ROLL, take_rolls
from roundkeeper_scraper.html.blocks import take_hidden
from roundkeeper_scraper.html.document import Document, UnreadableError, text_of
from roundkeeper_scraper.html.labels import take_labelled
from roundkeeper_scraper.html.markup import Mark, Piece, flatten, to_bbcode, visible_text
from roundkeeper_scraper.html.roles import Roles
from roundkeeper_scraper.html.selectors import selector
from roundkeeper_scraper.profile import ForumProfile
from roundkeeper_scraper.protocol import Site, Window
from roundkeeper_scraper.times import Moment, in_stated_zone, read_stamp, read_time


class PageReader:
    def __init__(self, site: Site, profile: ForumProfile, window: Window) -> None:
        self._site = site
        self._profile = profile
        self._known = {post.id: post for post in window.known}
        self._roles = Roles(profile, site.message_label)
        self._plugins = selector(", ".join(plugin.selector for plugin in profile.rolls if plugin.selector))

    def read(self, page: Document) -> list[Post]:
        now = in_stated_zone(" ".join(page.texts(self._profile.zone)), datetime.now(ZoneInfo(self._site.timezone)))
        masters = {name.casefold() for name in (self._site.login, *page.texts(self._profile.account)[:1]) if name}
        # What looks like a post and has no number is an advertisement.
        return [self._post(tag, post_id, masters, now) for tag in page.posts if (post_id := _id_of(tag))]

    def _post(self, tag: Tag, post_id: str, masters: set[str], now: datetime) -> Post:
        profile, known = self._profile, self._known.get(post_id)
        body = selector(profile.body).first(tag)
        note = selector(profile.edited).first(tag)
        edited = self._moment(note.extract(), now) if note else None
        if body is None or not (player := text_of(selector(profile.author).first(tag, outside=body))):
            raise UnreadableError("forum.no_author")
        stamp = str(tag.get(profile.time_attribute, ""))
        shown = (self._moment(place, now) for place in selector(profile.time).outermost(tag, outside=body))
        if not (posted := (stamp and read_stamp(stamp, now.tzinfo)) or next(filter(None, shown), None)):
            raise UnreadableError("forum.no_time")
        gm = player.casefold() in masters
        pieces, rolls = take_rolls(flatten(body, self._meaning), profile.rolls)
        rest, message, public = take_labelled(pieces, self._site.message_label)
        if gm and public:  # the GM is only telling the players how to declare
            rest, message, public = pieces, [], False
        story, hidden = take_hidden(rest)
        return Post(
            id=post_id,
            character=None,
            player=player,
            gm=gm,
            posted=_steady(posted, known.posted if known else None),
            edited=_steady(edited, known.edited if known else None) if edited else None,
            text=to_bbcode(story),
            master_message=to_bbcode(message),
            message_public=public,
            private=[PrivateBlock(text=text) for block in hidden if (text := block.bbcode())],
            rolls=rolls,
        )

    def _meaning(self, tag: Tag) -> Piece | None:
        return Mark(ROLL, text_of(tag)) if self._plugins.matches(tag) else self._roles(tag)

    def _moment(self, place: Tag, now: datetime) -> Moment | None:
        marked = place if place.name == "time" else selector("time").first(place)
        if marked and (moment := read_stamp(str(marked.get("datetime", "")), now.tzinfo)):
            return moment
        return read_time(visible_text(flatten(place, _in_a_time)), now, month_first=self._profile.month_first)


def _in_a_time(tag: Tag) -> Piece | None:
    """A user's name may look like a date. And where a forum shows "2 hours ago", a tooltip often has the date."""
    if tag.name == "a" and re.search("member|profile|user", str(tag.get("href", ""))):
        return " "
    title = str(tag.get("title", "")) if tag.name in ("span", "abbr") else ""
    return title if re.search("[0-9]{4}", title) else None


def _id_of(post: Tag) -> str | None:
    holder = post if post.has_attr("id") else post.find(id=True, recursive=False)
    digits = re.search("[0-9]+", str(holder["id"])) if holder else None
    return digits[0] if digits else None


def _steady(moment: Moment, stored: datetime | None) -> datetime:
    return stored if moment.drifts and stored else moment.time
