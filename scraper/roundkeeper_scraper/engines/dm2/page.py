"""A page of a room or of a discussion, as HTML."""

import re
from datetime import tzinfo

from bs4 import Tag
from bs4.element import NavigableString

from roundkeeper_resolver.records.posts import PrivateBlock
from roundkeeper_scraper.engines.channels import in_channel
from roundkeeper_scraper.engines.dm2.authors import Authors
from roundkeeper_scraper.engines.dm2.copied import CopiedRoom
from roundkeeper_scraper.engines.dm2.landmarks import (
    CONTROLS,
    EDITED,
    LABEL,
    MASTERS,
    NUMBER,
    RECIPIENTS,
    TIME,
    Content,
    Sighting,
    recipients,
    time_in,
)
from roundkeeper_scraper.engines.dm2.rolls import Rolls
from roundkeeper_scraper.html.blocks import take_hidden
from roundkeeper_scraper.html.document import Document, UnreadableError, lines_of, text_of
from roundkeeper_scraper.html.labels import take_labelled
from roundkeeper_scraper.html.markup import Mark, Piece, flatten, tidy, to_bbcode, visible_text
from roundkeeper_scraper.html.roles import Roles
from roundkeeper_scraper.html.selectors import selector
from roundkeeper_scraper.profile import Dm2Profile

_SIGNATURE = re.compile(r"Автор: (.{1,100}?)(?: ?\[M\])? ?\[(?:online|offline)\](?: ?\[M\])?(?: ?\((.{1,500})\))?")


class PageReader:
    """Goes by the profile's selectors where they match, and by the visible words where they do not."""

    def __init__(self, profile: Dm2Profile, authors: Authors, zone: tzinfo) -> None:
        self._profile = profile
        self._authors = authors
        self._zone = zone
        self._roles = Roles(profile, label="")
        self._private: dict[int, str] = {}  # recipients, by the `id` of the block's element

    def read(self, page: Document) -> tuple[list[Sighting], str]:
        """The posts, and the text that stands around them."""
        if not page.posts:
            room = CopiedRoom(_without_quotes(flatten(page.frame, self._roles)), self._authors, self._zone)
            return room.sightings, "\n".join(room.frame)
        marked_up = any(selector(self._profile.body).first(post) for post in page.posts)
        return [self._sighting(post, marked_up) for post in page.posts], page.text

    def _sighting(self, post: Tag, marked_up: bool) -> Sighting:
        content = Content(Rolls(forgeable=not marked_up))
        names = selector(self._profile.author).first(post) or post.find("td")
        cell = selector(self._profile.content).first(post) or post
        header = self._header(names) if names and names is not cell else None
        if names and header:
            names.extract()
        self._take_parts(post, cell, content, marked_up)
        rest = flatten(cell if header else post, self._furniture)
        if not header:
            return self._comment(visible_text(rest), content, marked_up)
        content.take_footer(rest, self._zone)
        if marked_up:
            self._take_message(rest, content)
        else:
            content.take_lines([tidy(line) for line in _without_quotes(rest).split("\n")])
        if not (posted := time_in(header[-1], self._zone)):
            raise UnreadableError("forum.no_time")
        return content.by(*self._authors.split(header[:-1]), posted)

    def _header(self, cell: Tag) -> list[str] | None:
        """The names and then the time, if this is a room's post."""
        lines = lines_of(cell)
        time = next((index for index, line in enumerate(lines) if TIME.match(line)), 0)
        if not time or any(line.startswith("Автор:") for line in lines):
            return None
        character = text_of(selector(self._profile.character).first(cell))
        if character and lines[0].startswith(character) and lines[0] != character:
            return [character, lines[0].removeprefix(character).strip(), lines[time]]
        return lines[: time + 1]

    def _take_parts(self, post: Tag, cell: Tag, content: Content, marked_up: bool) -> None:
        """Takes what the selectors find out of the post."""
        profile = self._profile
        for tag in list(selector(profile.edited).outermost(post)):
            if EDITED.match(line := text_of(tag)):
                content.edited = time_in(line, self._zone)
                tag.extract()
        for tag in list(selector(profile.number).outermost(post)):
            if NUMBER.fullmatch(number := text_of(tag)):
                content.number = int(number)
                tag.extract()
        if marked_up:
            for block in _taken(cell, profile.rolls):
                content.rolls.take_all(lines_of(block))
            comments = _taken(cell, profile.comment)
            content.text = "\n".join(self._public(part.extract(), content) for part in self._story(cell))
            content.comment = "\n".join(self._public(comment, content) for comment in comments)

    def _story(self, cell: Tag) -> list[Tag]:
        """The first match and those right after it. The master message may match too, but it never comes first."""
        body = selector(self._profile.body)
        if not (first := body.first(cell)):
            return []
        parts = [first]
        for node in first.next_siblings:
            if isinstance(node, Tag) and body.matches(node) and LABEL not in text_of(node):
                parts.append(node)
            elif node.get_text().strip():
                break
        return parts

    def _take_message(self, rest: list[Piece], content: Content) -> None:
        outside, message, _ = take_labelled(rest, LABEL)
        content.message = to_bbcode(message)
        if not content.rolls.found:
            for line in visible_text(outside).split("\n"):
                content.rolls.take(tidy(line))

    def _comment(self, text: str, content: Content, marked_up: bool) -> Sighting:
        """A comment in a discussion, which is signed and has no column of names."""
        lines = [tidy(line) for line in text.split("\n")]
        signed = [index for index, line in enumerate(lines) if line.startswith("Автор:")]
        below = " ".join(filter(None, lines[signed[-1] :])) if signed else ""
        time = TIME.search(below)
        if not (signature := _SIGNATURE.match(below[: time.start()] if time else below)):
            raise UnreadableError("forum.no_author")
        if not time or not (posted := time_in(time[0], self._zone)):
            raise UnreadableError("forum.no_time")
        after = below[time.end() :]
        if content.number is None and (last := re.search(rf"(?<![\w.:]){NUMBER.pattern}$", after)):
            content.number, after = int(last[0]), after[: last.start()]
        if not marked_up:
            content.text = to_bbcode(["\n".join(lines[: signed[-1]]).strip() or after])
        # The characters in a signature are the author's of today, and so tell nothing of who spoke.
        number, post = content.by(signature[2] if signature[2] in MASTERS else None, signature[1], posted)
        return Sighting(number, in_channel(post, "discussion"))

    def _public(self, part: Tag, content: Content) -> str:
        self._private = _private_blocks(part, self._roles)
        public, hidden = take_hidden(flatten(part, self._meaning))
        self._private = {}
        content.private += [PrivateBlock(recipients=recipients(b.recipients), text=b.bbcode()) for b in hidden]
        return to_bbcode(public)

    def _meaning(self, tag: Tag) -> Piece | None:
        if id(tag) in self._private:
            return Mark("hide", self._private[id(tag)])
        if tag.name == "a" and tag.string and CONTROLS.fullmatch(tidy(tag.string)):
            return ""
        return self._roles(tag)

    def _furniture(self, tag: Tag) -> Piece | None:
        meaning = self._meaning(tag)
        return Mark("box") if meaning is None and tag.name in ("div", "td", "fieldset") else meaning


def _taken(root: Tag, css: str) -> list[Tag]:
    return [tag.extract() for tag in list(selector(css).outermost(root))]


def _without_quotes(pieces: list[Piece]) -> str:
    """Plain text cannot show what is quoted or struck out, so that is left out."""
    kept, depth = [], 0
    for piece in pieces:
        if isinstance(piece, Mark) and piece.tag in ("quote", "strike", "img"):
            depth += -1 if piece.closes else 1
        if not depth:
            kept.append(piece)
    return re.sub("\n+", "\n", visible_text(kept))


def _private_blocks(part: Tag, roles: Roles) -> dict[int, str]:
    """A block is the element that the line of recipients ends or follows. Typed in the open, that line is text."""
    blocks = {}
    for text in [node for node in part.descendants if isinstance(node, NavigableString) and "Получатели:" in node]:
        line = _recipients_line(text)
        if not (found := RECIPIENTS.search(tidy(text))):
            continue
        before = next((node for node in line.previous_siblings if node.get_text().strip()), None)
        block = before if line.parent is part else line.parent
        if isinstance(block, Tag) and _is_no_formatting(block) and roles(block) is None:
            blocks[id(block)] = found[1]
            text.replace_with(tidy(text)[: found.start()])
    return blocks


def _is_no_formatting(tag: Tag) -> bool:
    plain = tag.name in ("div", "span", "fieldset", "font") and "decoration" not in str(tag.get("style"))
    return plain and bool(tag.attrs)


def _recipients_line(text: NavigableString) -> Tag | NavigableString:
    """The element that holds that line alone, if there is one."""
    holder = text.parent
    if holder and holder.parent and len(holder.contents) == 1 and text.lstrip().startswith("Получатели:"):
        return holder
    return text
