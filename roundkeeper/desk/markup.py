"""BBCode as HTML. Every character of the source is escaped, and every element is one of ours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from roundkeeper_resolver.bbcode import Token, tokens, without_controls
from roundkeeper_scraper.dialects import Dialect

Span = tuple[int, int]
DEEPEST = 30
_ELEMENTS = {
    **{"b": "b", "i": "i", "u": "u", "strike": "s", "sub": "sub", "sup": "sup", "code": "pre"},
    **{"ul": "ul", "list": "ul", "ol": "ol", "li": "li", "quote": "blockquote"},
    **dict.fromkeys(("spoiler", "nsfw", "hide", "private"), "details"),
    **dict.fromkeys(("center", "left", "right", "align"), "div"),
}
_UNPAIRED = {"hr": "<hr>", "*": "<li>", "tab": "&emsp;"}
_BLOCKS = frozenset({"pre", "ul", "ol", "li", "blockquote", "details", "div"})
_WRITTEN_NAME = re.compile(r"\[/?([^\]= ]+)")


@dataclass(frozen=True)
class Highlight:
    """Words that were read as part of a step."""

    start: int
    end: int
    role: str
    label: str  # the step's number, if it needs one


def web_address(url: str | None) -> str | None:
    """The address, if a link may lead there."""
    return url if url and re.fullmatch(r"(?i)https?://[^\s\x00-\x1f]+", url) else None


def as_html(
    source: str, marked: Span | None = None, dialect: Dialect | None = None, read: Sequence[Highlight] = ()
) -> Markup:
    """As on a forum, a tag that is not closed, or that the `dialect` lacks, stays text."""
    found = list(tokens(source))
    live = _live_tags(source, found, dialect)
    captioned = _captioned_links(source, live)
    parts: list[str] = []
    follows_block, shown_to = False, 0
    for token in found:
        if token.start < shown_to:
            continue
        if closing := captioned.get(token):
            parts.append(_captioned_link(token, source[token.end : closing.start]))
            shown_to = closing.end
        elif token in live:
            parts.append(_element(token, live[token]))
        else:
            # A block ends its line by itself.
            start = token.start + (follows_block and source.startswith("\n", token.start))
            parts += _text(source, start, token.end, marked, read)
        follows_block = token in live and (token.tag == "hr" or _ELEMENTS.get(token.tag or "") in _BLOCKS)
    return Markup("".join(parts))


def marked_text(text: str, marked: Span | None = None, read: Sequence[Highlight] = ()) -> Markup:
    return Markup("".join(_text(text, 0, len(text), marked, read)))


def _live_tags(source: str, found: Sequence[Token], dialect: Dialect | None) -> dict[Token, Token]:
    """Each tag that takes effect, with the one that opens it."""
    live: dict[Token, Token] = {}
    opened: list[Token] = []
    depth: Counter[str | None] = Counter()
    for token in found:
        if token.tag is None or (dialect and not _is_spoken(dialect, token.tag, source[token.start : token.end])):
            continue
        if token.tag in _UNPAIRED:
            live[token] = token
        elif not token.closes and len(opened) < DEEPEST:
            opened.append(token)
            depth[token.tag] += 1
        elif token.closes and depth[token.tag]:
            while (opening := opened.pop()).tag != token.tag:
                depth[opening.tag] -= 1
            depth[token.tag] -= 1
            live[opening] = live[token] = opening
    return live


def _captioned_links(source: str, live: dict[Token, Token]) -> dict[Token, Token]:
    """The opening and the closing tag of each [link text="words"]address[/link]."""
    return {
        opening: token
        for token, opening in live.items()
        if token.closes
        and token.tag == "link"
        and opening.parameter.lower().startswith("text=")
        and "[" not in source[opening.end : token.start]
    }


def _captioned_link(opening: Token, content: str) -> str:
    address = without_controls(content).strip()
    words = escape(without_controls(opening.parameter)[len("text=") :].strip("\"' ") or address)
    return f"<a{_leading_to(address)}>{words}</a>" if web_address(address) else f"<span>{words}</span>"


def _leading_to(address: str) -> str:
    return f' href="{escape(address)}" rel="noreferrer" target="_blank"'


def _is_spoken(dialect: Dialect, tag: str, written: str) -> bool:
    name = found[1].lower() if (found := _WRITTEN_NAME.match(written)) else tag
    return name == dialect.tags.get(tag, tag) or name in dialect.tags.values()


def _element(token: Token, opening: Token) -> str:
    tag = token.tag or ""
    if tag in _UNPAIRED:
        return "" if token.closes else _UNPAIRED[tag]
    parameter = without_controls(opening.parameter).removeprefix("text=").strip("\"' ")
    name, attributes, caption = _ELEMENTS.get(tag, "span"), "", ""
    if tag == "link" and web_address(parameter):
        name, attributes = "a", _leading_to(parameter)
    elif tag == "color" and re.fullmatch(r"#?[0-9A-Za-z]{3,20}", parameter):
        # The content security policy allows no style attribute.
        name, attributes = "font", f' color="{parameter}"'
    elif name == "details":
        attributes, caption = " open", f"<summary>{escape(parameter or '…')}</summary>"
    elif tag == "quote" and parameter:
        caption = f"<cite>{escape(parameter)}</cite>"
    elif name == "div" and (side := parameter if tag == "align" else tag) in ("center", "right"):
        attributes = f' class="{side}"'
    return f"</{name}>" if token.closes else f"<{name}{attributes}>{caption}"


def _text(source: str, start: int, end: int, marked: Span | None, read: Sequence[Highlight]) -> Iterator[str]:
    first, last = (min(max(edge, start), end) for edge in marked or (end, end))
    yield from _highlighted(source, start, first, read)
    if first < last:
        yield f"<mark>{''.join(_highlighted(source, first, last, read))}</mark>"
    yield from _highlighted(source, max(first, last), end, read)


def _highlighted(source: str, start: int, end: int, read: Sequence[Highlight]) -> Iterator[str]:
    """A highlight that tags cut in pieces has its number after the last."""
    for one in read:
        first, last = max(one.start, start), min(one.end, end)
        if first < last:
            label = f' data-step="{one.label}"' if one.label and last == one.end else ""
            yield escape(without_controls(source[start:first]))
            yield f'<span class="read {one.role}"{label}>{escape(without_controls(source[first:last]))}</span>'
            start = last
    if start < end:
        yield escape(without_controls(source[start:end]))
