"""A post's HTML as a flat run of text and tags, and that run as canonical BBCode."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from bs4 import Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from roundkeeper_resolver.bbcode import escape, without_controls
from roundkeeper_scraper.addresses import without_session


class Mark(NamedTuple):
    tag: str
    parameter: str = ""
    closes: bool = False

    def __str__(self) -> str:
        return f"[{'/' * self.closes}{self.tag}{'=' * bool(self.parameter)}{self.parameter}]"

    def closing(self) -> "Mark":
        return Mark(self.tag, closes=True)


Piece = str | Mark
# What an engine makes of an element: a mark around its content, text in its place, or None for the usual.
Meaning = Callable[[Tag], Piece | None]

# A `box` is a plain block whose edges matter; it never reaches BBCode.
BLOCK_MARKS = frozenset({"quote", "spoiler", "hide", "box", "code", "ul", "ol", "li"})
BLOCK_ELEMENTS = frozenset(
    {"div", "p", "hr", "table", "tr", "td", "th", "dl", "dt", "dd", "section", "article", "header", "footer", "form"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "fieldset", "details", "summary", "center", "nav", "aside"}
    | {"blockquote", "pre", "ul", "ol", "li"}
)
_UNSEEN = frozenset({"script", "style", "noscript", "template", "head", "svg", "iframe", "textarea", "select"})
_MARKS = {
    **{name: Mark(name) for name in ("b", "i", "u", "ul", "ol", "li", "strike")},
    **{"strong": Mark("b"), "em": Mark("i"), "s": Mark("strike"), "del": Mark("strike"), "pre": Mark("code")},
}
_STYLES = (("line-through", Mark("strike")), ("bold", Mark("b")), ("italic", Mark("i")), ("underline", Mark("u")))
_SPACES = re.compile(r"\s+")
_WEB_ADDRESS = re.compile(r"https?://[^\s\[\]]{1,480}")
_LINE_EDGE = object()


def flatten(root: Tag, meaning: Meaning = lambda tag: None) -> list[Piece]:
    """The content of `root`, with white space as a browser shows it."""
    pieces: list[Piece] = []
    line_is_empty = True
    for piece in _walk(root, meaning):
        if isinstance(piece, Mark):
            pieces.append(piece)
            line_is_empty = line_is_empty or piece.tag in BLOCK_MARKS
        elif isinstance(piece, str):
            if piece := piece.lstrip(" ") if line_is_empty else piece:
                pieces.append(piece)
                line_is_empty = piece.endswith("\n")
        elif not line_is_empty:
            pieces.append("\n")
            line_is_empty = True
    return pieces


def to_bbcode(pieces: Iterable[Piece]) -> str:
    parts = []
    for is_text, run in groupby(_without_empty_marks(pieces), lambda piece: isinstance(piece, str)):
        written = "".join(map(str, run))
        parts.append(_text(written) if is_text else written)
    lines = (line.strip(" ") for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def visible_text(pieces: Iterable[Piece]) -> str:
    return "".join(map(shown_as, pieces))


def shown_as(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece
    return "\n" if piece.tag in BLOCK_MARKS else ""


def tidy(text: str) -> str:
    """One line, without the invisible characters and odd spaces that forums put in."""
    return " ".join(without_controls(_SPACES.sub(" ", text)).split())


def _walk(root: Tag, meaning: Meaning) -> Iterator[object]:
    # Not recursive, since a player can nest tags as deep as they like.
    waiting: list[object] = list(reversed(root.contents))
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            waiting += reversed(_unfolded(node, meaning(node)))
        elif not isinstance(node, NavigableString):
            yield node
        elif not isinstance(node, PreformattedString):
            yield without_controls(_SPACES.sub(" ", node))


def _unfolded(tag: Tag, piece: Piece | None) -> list[object]:
    if piece is None:
        piece = _usual_meaning(tag)
    content: list[object] = [piece] if isinstance(piece, str) else [*tag.contents]
    if tag.name == "img" and piece is None:
        return [*_image(tag)]
    if tag.name == "pre":
        content = [_with_line_breaks(node) for node in content]
    if isinstance(piece, Mark):
        content = [piece, *content, piece.closing()]
        if piece.tag in BLOCK_MARKS:
            return content
    return [_LINE_EDGE, *content, _LINE_EDGE] if tag.name in BLOCK_ELEMENTS else content


def _with_line_breaks(node: object) -> object:
    return without_controls(node.get_text()) if isinstance(node, PageElement) and not _is_break(node) else node


def _is_break(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name == "br"


def _usual_meaning(tag: Tag) -> Piece | None:
    if tag.name == "br":
        return "\n"
    if tag.name in _UNSEEN:
        return ""
    if tag.name == "a":
        address = _web_address(tag, "href")
        return Mark("link", address) if address else None
    style = str(tag.get("style", ""))
    styled = next((mark for word, mark in _STYLES if word in style), None) if style else None
    return _MARKS.get(tag.name, styled)


def _image(tag: Tag) -> list[Piece]:
    if "smil" in f"{tag.get('class')} {tag.get('src')}":
        return [tidy(str(tag.get("alt", "")))]
    address = _web_address(tag, "src")
    return [Mark("img"), address, Mark("img", closes=True)] if address else []


def _web_address(tag: Tag, attribute: str) -> str:
    address = without_controls(without_session(str(tag.get(attribute, ""))))
    return address if _WEB_ADDRESS.fullmatch(address) else ""


def _without_empty_marks(pieces: Iterable[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Mark) and piece.closes:
            blank = kept.pop() if kept and isinstance(kept[-1], str) and kept[-1].isspace() else ""
            if kept and isinstance(last := kept[-1], Mark) and not last.closes:
                kept.pop()
            else:
                kept.append(piece)
            if blank and piece.tag not in BLOCK_MARKS:
                kept.append(blank)
        elif piece:
            kept.append(piece)
    return kept


def _text(text: str) -> str:
    return "\n".join(escape(line) for line in re.sub(" {2,}", " ", text).split("\n"))
