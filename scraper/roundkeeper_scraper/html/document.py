"""Parsing a page, and parting its posts from what stands around them."""

import re
import warnings
from functools import cached_property
from typing import Any

from bs4 import BeautifulSoup, MarkupResemblesLocatorWarning, Tag, XMLParsedAsHTMLWarning
from bs4.builder._lxml import LXMLTreeBuilder

from roundkeeper_scraper.addresses import joined
from roundkeeper_scraper.html.markup import BLOCK_ELEMENTS, flatten, tidy, visible_text
from roundkeeper_scraper.html.selectors import selector

for _category in (MarkupResemblesLocatorWarning, XMLParsedAsHTMLWarning):
    warnings.filterwarnings("ignore", category=_category)

_UNPARSABLE = re.compile("[\x00\ud800-\udfff]")
_SPACE_BEFORE_BLOCK = re.compile(rf">\s++(?=</?(?:{'|'.join(sorted(BLOCK_ELEMENTS))}|meta|link)[\s>])")


class _Builder(LXMLTreeBuilder):
    """HTML has no namespaces, and minding them slows the building of a tree."""

    soup: BeautifulSoup

    def start(self, tag: Any, attrib: Any, nsmap: Any = None) -> None:
        self.soup.handle_starttag(tag, None, None, attrib)

    def end(self, tag: Any) -> None:
        self.soup.handle_endtag(tag)

    def set_up_substitutions(self, tag: Tag) -> bool:
        return False  # they serve only to write a tree out

    def comment(self, text: str | bytes) -> None:
        pass


class UnreadableError(Exception):
    """A page's posts are not as the profile says. `code` words it, given the page's `url`."""

    def __init__(self, code: str) -> None:
        self.code = code


class Document:
    """The posts are taken out of the frame, so that nothing a player writes can pass for the forum's own."""

    def __init__(self, page: BeautifulSoup, post: str, url: str = "") -> None:
        self.url = url
        self.frame = page
        # An unclosed tag in one post puts the later ones inside it.
        self.posts = [tag.extract() for tag in selector(post).every(page)]

    def find(self, css: str) -> Tag | None:
        return selector(css).first(self.frame)

    def texts(self, css: str) -> list[str]:
        return [text for text in map(text_of, selector(css).outermost(self.frame)) if text]

    @cached_property
    def text(self) -> str:
        return text_of(self.frame)

    def links(self, holding: str) -> list[str]:
        addresses = (str(link.get("href", "")) for link in selector("a, link").outermost(self.frame))
        return [self.resolve(link) for link in addresses if holding in link or link.startswith("?")]

    def resolve(self, link: str) -> str:
        return joined(self._base, link) if link else self.url

    @cached_property
    def _base(self) -> str:
        base = self.frame.head.find("base", href=True) if self.frame.head else None
        return joined(self.url, str(base["href"])) if base else self.url


def parse(html: str) -> BeautifulSoup:
    """Comments, and white space before a block, are half of a page's nodes and show nothing: none are built."""
    html = _SPACE_BEFORE_BLOCK.sub(">", _UNPARSABLE.sub("", html))
    return BeautifulSoup(html, builder=_Builder(multi_valued_attributes=None, attribute_dict_class=dict))


def is_cut(html: str) -> bool:
    """A page that begins and never ends: its server failed half-way, or its download did."""
    begins = re.search(r"(?i)<(?:html|body)[\s>]", html[:4096])
    return bool(begins) and not any(end in html for end in ("</body", "</html", "</BODY", "</HTML"))


def lines_of(tag: Tag | None) -> list[str]:
    text = visible_text(flatten(tag, lambda inner: "" if inner.name == "img" else None)) if tag else ""
    return [line for line in map(tidy, text.split("\n")) if line]


def text_of(tag: Tag | None) -> str:
    return " ".join(lines_of(tag))
