"""The canonical BBCode: what a reader sees of it, and how to keep a user's text from becoming it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

_SYNONYMS = {"s": "strike", "del": "strike", "url": "link", "q": "quote", "цитата": "quote", "plain": "noparse"}
_INLINE = {"b", "i", "u", "strike", "link", "color", "size", "font", "mention", "noparse", "sub", "sup"}
_BLOCK = {
    *("quote", "spoiler", "nsfw", "hide", "private", "code", "img", "tab", "hr"),
    *("ul", "ol", "li", "list", "*", "center", "left", "right", "align"),
}
_TAG = re.compile(r"\[(/?)([^\W\d_]{1,10}|\*)(?:[= ]([^\[\]\n]{0,500}))?\]")
# Forums drop these before parsing, which can join two fragments into a tag. Terminals obey some of them.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@dataclass(frozen=True, slots=True)
class Token:
    """A tag, or a run of text if `tag` is None. `start` and `end` are its place in the source."""

    start: int
    end: int
    tag: str | None = None
    closes: bool = False
    parameter: str = ""


@dataclass(frozen=True, slots=True)
class Plain:
    """Text without its markup, and the way back to the source."""

    text: str
    starts: list[int]  # where each run begins in `text`
    sources: list[int]  # and in the source

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        if not self.starts:
            return 0, 0
        first = self._source(start)
        return first, self._source(end - 1) + 1 if end > start else first

    def _source(self, index: int) -> int:
        run = bisect_right(self.starts, index) - 1
        return self.sources[run] + index - self.starts[run]


def without_controls(text: str) -> str:
    return _INVISIBLE.sub("", text)


def escape(text: str) -> str:
    """BBCode that shows exactly `text`."""
    text = without_controls(text)
    if "[" not in text:
        return text
    # Only a closed noparse is inert, and it ends at the first closing tag: cut any that the text holds in two.
    pieces = re.split(r"(?i)(?<=\[)(?=/(?:noparse|plain))", text)
    return "".join(f"[noparse]{piece}[/noparse]" for piece in pieces)


def tokens(source: str) -> Iterator[Token]:
    """Known tags under their canonical names, and the text between them. A closed noparse holds only text."""
    tags = [
        Token(match.start(), match.end(), name, bool(match[1]), match[3] or "")
        for match in _TAG.finditer(source)
        if (name := _SYNONYMS.get(match[2].lower(), match[2].lower())) in _INLINE or name in _BLOCK
    ]
    last_closing = max((tag.start for tag in tags if tag.tag == "noparse" and tag.closes), default=-1)
    position, inert = 0, False
    for tag in tags:
        if inert and not (tag.tag == "noparse" and tag.closes):
            continue
        if tag.start > position:
            yield Token(position, tag.start)
        yield tag
        position = tag.end
        inert = tag.tag == "noparse" and not tag.closes and tag.start < last_closing
    if position < len(source):
        yield Token(position, len(source))


def plain(source: str, *, without: frozenset[str] = frozenset({"img"})) -> Plain:
    """What a reader sees, less all that stands inside the `without` tags. A block's edge becomes a line break."""
    runs: list[tuple[int, str]] = []
    opened: dict[str, list[int]] = {tag: [] for tag in without}
    for token in tokens(source):
        if token.tag is None:
            runs += _visible_runs(source, token)
            continue
        if token.tag in without and not token.closes:
            opened[token.tag].append(len(runs))
        elif token.tag in without and opened[token.tag]:
            del runs[opened[token.tag].pop() :]
            runs.append((token.start, " "))
        if token.tag in _BLOCK:
            runs.append((token.start, "\n"))
    starts, length = [], 0
    for _, text in runs:
        starts.append(length)
        length += len(text)
    return Plain("".join(text for _, text in runs), starts, [place for place, _ in runs])


def own_words(source: str) -> Plain:
    """What the author says themselves: nothing quoted or struck out (D8)."""
    return plain(source, without=frozenset({"img", "quote", "strike"}))


def _visible_runs(source: str, token: Token) -> Iterator[tuple[int, str]]:
    position = token.start
    for piece in _INVISIBLE.split(source[token.start : token.end]):
        if piece:
            yield position, piece
        position += len(piece) + 1
