"""Parsing a page, and looking at what stands around its posts."""

import re
import warnings

from bs4 import BeautifulSoup, MarkupResemblesLocatorWarning, Tag, XMLParsedAsHTMLWarning

from roundkeeper_scraper.html.markup import flatten, tidy, visible_text

for _category in (MarkupResemblesLocatorWarning, XMLParsedAsHTMLWarning):
    warnings.filterwarnings("ignore", category=_category)

_UNPARSABLE = re.compile("[\x00\ud800-\udfff]")


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(_UNPARSABLE.sub("", html), "lxml")


def is_cut(html: str) -> bool:
    """A page that begins and never ends: its server failed half-way, or its download did."""
    return bool(re.search(r"(?i)<html[\s>]", html[:4096])) and not re.search(r"(?i)</(?:body|html)\s*>", html)


def lines_of(tag: Tag | None) -> list[str]:
    text = visible_text(flatten(tag, lambda inner: "" if inner.name == "img" else None)) if tag else ""
    return [line for line in map(tidy, text.split("\n")) if line]


def text_of(tag: Tag | None) -> str:
    return " ".join(lines_of(tag))
