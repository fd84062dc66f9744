"""Finds keys, codes and English on a page of the Russian desk."""

import re
from collections.abc import Iterable

from bs4 import BeautifulSoup

# What the GM or a player wrote, as source or as a post.
_OWN_TEXT = "script, style, textarea, template, .bb, .marker"
_SPOKEN = ("placeholder", "title", "aria-label", "alt", "label", "data-label", "data-done")
_ALLOWED = re.compile(r"\b(?:\d*d\d+|e\d+|roundkeeper|RK\d[\w-]*|Ctrl\+[A-Z]|dm\.am)\b")
_WORD = re.compile(r"[\w.\[\]-]*[A-Za-z][\w\[\]-]*")


def latin_in_text(text: str, own: Iterable[str] = ()) -> list[str]:
    """Its words with a Latin letter, but for dice, decisions' numbers, a few names and the users' `own` words."""
    for word in sorted(own, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", " ", text)
    return list(dict.fromkeys(_WORD.findall(_ALLOWED.sub(" ", text))))


def latin_on(html: object, own: Iterable[str] = ()) -> list[str]:
    """Those that a GM can read on a page, folded or not. `html` is its text, or a visitor's `page.html`."""
    page = BeautifulSoup(str(html), "lxml")
    for tag in page.select(_OWN_TEXT):
        tag.extract()
    spoken = [tag[name] for tag in page.select("*") for name in _SPOKEN if tag.has_attr(name)]
    filled = [tag.get("value", "") for tag in page.select("input:not([type]), input[type=text]:not([readonly])")]
    return latin_in_text("\n".join([page.get_text("\n"), *spoken, *filled]), own)
