"""Text within a public post that one character's player reads, besides the masters. Only dm.am has it.

Other forums' hide tags open to whoever is signed in, has replied or has enough posts, so they keep nothing private.
"""

import re

from roundkeeper_resolver.bbcode import without_controls
from roundkeeper_scraper.dialects import LOOK_ALIKES
from roundkeeper_scraper.protocol import Site

# A comma would add a recipient, and a quotation mark or a bracket would end the tag. Neither can be escaped.
_ONE_NAME = re.compile(r"\w[\w .'’«»()-]{0,199}")
_BLOCK = re.compile(r'\[private="[^"\n]*"\].*\[/private\]\n?')


def has_private_text(site: Site) -> bool:
    return site.engine in ("dm2", "dm3")


def private_text(site: Site, character: str, text: str) -> str | None:
    """One line of BBCode from plain `text`. None if the forum has no such tag, or it cannot name this character."""
    if not has_private_text(site) or not _ONE_NAME.fullmatch(character):
        return None
    # Not noparse: nothing tells that the forum looks for it before it looks for the block's end.
    inert = " ".join(without_controls(text).translate(LOOK_ALIKES).split())
    return f'[private="{character}"]{inert}[/private]'


def without_private_text(bbcode: str) -> str:
    return _BLOCK.sub("", bbcode)
