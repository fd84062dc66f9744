"""The canonical BBCode: what a reader sees of it, and how to keep a user's text from becoming it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from roundkeeper_resolver.typed_quotes import CUT, Span, typed_quotes

_SYNONYMS = {"s": "strike", "del": "strike", "url": "link", "q": "quote", "цитата": "quote", "plain": "noparse"}
_INLINE = {"b", "i", "u", "strike", "link", "color", "size", "font", "mention", "noparse", "sub", "sup"}
_BLOCK = {
    *("quote", "spoiler", "nsfw", "hide", "private", "code", "img", "tab", "hr"),
    *("ul", "ol", "li", "list", "*", "center", "left", "right", "align"),
}
_PARAMETER = r"[^\[\]\n]{0,500}"
# Only a quote's author may hold brackets: «[GM] Ведущий».
_QUOTE_TAG = r"\[(?i:quote|q|цитата)[= ](?P<author>(?:[^\[\]\n]{0,100}+\[[^\[\]\n/]{1,30}\]){1,3}[^\[\]\n]{0,200})\]"
_TAG = re.compile(rf"\[(/?)([^\W\d_]{{1,10}}|\*)(?:[= ]({_PARAMETER}))?\]|{_QUOTE_TAG}")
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

    def runs(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """A stretch of the text in pieces, each with its place in the source."""
        while start < end:
            following = bisect_right(self.starts, start)
            stop = min(end, self.starts[following]) if following < len(self.starts) else end
            yield self._source(start), self.text[start:stop]
            start = stop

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
        Token(match.start(), match.end(), name, bool(match[1]), match[3] or match["author"] or "")
        for match in _TAG.finditer(source)
        if (name := _SYNONYMS.get(written := (match[2] or "quote").lower(), written)) in _INLINE or name in _BLOCK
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
    return _joined(_runs(source, without, " "))


@lru_cache(maxsize=512)  # each resolving of a round asks it of each text several times
def own_words(source: str) -> Plain:
    """What the author says themselves: nothing quoted or struck out, by a tag or as typed (D8)."""
    shown = _joined(_runs(source, frozenset({"img", "quote", "strike"}), CUT))
    cuts = sorted(typed_quotes(shown.text))
    shown = Plain(shown.text.replace(CUT, " "), shown.starts, shown.sources)
    if not cuts:
        return shown
    runs: list[tuple[int, str]] = []
    position = 0
    for start, end in cuts:
        if start >= position:
            runs += shown.runs(position, start)
            runs.append((shown.source_span(start, end)[0], " " if shown.text[start] == "~" else "\n"))
        position = max(position, end)
    return _joined([*runs, *shown.runs(position, len(shown.text))])


def emphasised(source: str) -> Plain:
    """The author's own words that are in bold or colour. A line break stands for other words between them."""
    words = own_words(source)
    edges = sorted(edge for start, end in _emphases(source) for edge in ((start, 1), (end, -1)))
    runs: list[tuple[int, str]] = []
    gap: list[tuple[int, str]] = []
    passed = depth = 0
    for place, text in words.runs(0, len(words.text)):
        while passed < len(edges) and edges[passed][0] <= place:
            depth += edges[passed][1]
            passed += 1
        if not depth:
            gap.append((place, text))
            continue
        if runs and gap:
            runs.append((gap[0][0], "\n" if any(between.strip(" \xa0") for _, between in gap) else " "))
        runs.append((place, text))
        gap = []
    return _joined(runs)


def _emphases(source: str) -> Iterator[Span]:
    opened: dict[str | None, list[int]] = {"b": [], "color": []}
    for token in tokens(source):
        if token.tag in opened and not token.closes:
            opened[token.tag].append(token.end)
        elif opened.get(token.tag):
            yield opened[token.tag].pop(), token.start


def _runs(source: str, without: frozenset[str], instead: str) -> list[tuple[int, str]]:
    """Each piece of text with its place in the source."""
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
            runs.append((token.start, instead))
        if token.tag in _BLOCK:
            runs.append((token.start, "\n"))
    return runs


def _joined(runs: Sequence[tuple[int, str]]) -> Plain:
    starts, length = [], 0
    for _, text in runs:
        starts.append(length)
        length += len(text)
    return Plain("".join(text for _, text in runs), starts, [place for place, _ in runs])


def _visible_runs(source: str, token: Token) -> Iterator[tuple[int, str]]:
    position = token.start
    for piece in _INVISIBLE.split(source[token.start : token.end]):
        if piece:
            yield position, piece
        position += len(piece) + 1
