"""Canonical BBCode in the tags that one forum understands."""

import re
from collections.abc import Iterator
from typing import Literal

from roundkeeper_resolver.bbcode import Token, tokens, without_controls
from roundkeeper_resolver.records.base import Record

# Where a forum has no noparse. An invisible character after the bracket would not do: some forums drop those first.
LOOK_ALIKES = str.maketrans("[]", "［］")
_BRACKETED_WORDS = re.compile(r"\[[^= ]+ [^=]*\]")  # such as "[left flank]"


class Dialect(Record):
    tags: dict[str, str] = {}  # those that differ, by canonical name; "" if the forum has nothing like it
    titled: dict[str, str] = {}  # how a tag opens when it has a parameter, which stands at {}
    link_text: Literal["inside", "parameter", "beside"] = "inside"  # where a link's own words go
    quote_author: bool = True  # the forum takes [quote=name]

    def translate(self, source: str) -> str:
        """What is already in this dialect, an unknown tag, and a link that is not closed stay as they are."""
        source = without_controls(source)
        parts: list[str] = []
        opening: tuple[int, Token] | None = None
        for token, part in self._parts(source):
            parts.append(part)
            if token and token.tag == "link" and not token.closes:
                opening = len(parts) - 1, token
            elif token and token.tag == "link" and opening:
                start, first = opening
                parts[start:] = [self._link(parts[start], first.parameter, "".join(parts[start + 1 : -1]), part)]
                opening = None
        return "".join(parts)

    def _parts(self, source: str) -> Iterator[tuple[Token | None, str]]:
        """Each tag with its translation, and each text with None. A link's tags are left as written."""
        found, inert = list(tokens(source)), False
        last_closing = max((tag.start for tag in found if tag.tag == "noparse" and tag.closes), default=-1)
        for token in found:
            written = source[token.start : token.end]
            if token.tag is None or (token.tag != "noparse" and _BRACKETED_WORDS.fullmatch(written)):
                yield None, written.translate(LOOK_ALIKES) if inert and self.tags.get("noparse") == "" else written
            elif token.tag == "link":
                yield token, written
            elif token.tag != "noparse" or token.start <= last_closing:
                yield token, self._tag(token.tag, token, written)
                inert = token.tag == "noparse" and not token.closes

    def _tag(self, tag: str, token: Token, written: str) -> str:
        name = self.tags.get(tag, tag)
        bare = f"[{'/' * token.closes}{name}]" if name else ""
        if tag == "li" and name in ("*", "") and token.closes:
            return "" if name else "\n"
        if not token.parameter or token.closes:
            return _spelled(written, bare)
        if tag in self.titled:
            return self._titled(tag, token.parameter, written)
        if tag == "spoiler" or (tag == "quote" and not self.quote_author):
            return f"[b]{_value(token.parameter)}[/b]\n{bare}"
        return bare if tag in self.tags else re.sub(r"[^\[= ]+", lambda old: _spelled(old[0], name), written, count=1)

    def _titled(self, tag: str, parameter: str, written: str) -> str:
        is_native = written.lower().startswith(self.titled[tag].partition("{}")[0].lower())
        return written if is_native else self.titled[tag].replace("{}", _value(parameter))

    def _link(self, opening: str, parameter: str, content: str, closing: str) -> str:
        name = self.tags.get("link", "link")
        is_captioned = parameter.lower().startswith("text=")
        address, words = (content.strip('"'), _value(parameter)) if is_captioned else (_value(parameter), content)
        if not address:
            address, words = words, ""
        closing = _spelled(closing, f"[/{name}]")
        bare = _spelled(opening, f"[{name}]") + address + closing if name else address
        if not words.strip():
            return bare
        if name and "link" in self.titled:
            return f"{self._titled('link', address, opening)}{words}{closing}"
        if name and self.link_text == "inside":
            return f"[{name}={address}]{words}{closing}"
        if name and self.link_text == "parameter" and not re.search(r"[\[\]\n]", words):
            caption = opening if is_captioned and opening.lower().startswith(f'[{name} text="') else None
            return (caption or f'[{name} text="{_value(words)}"]') + address + closing
        return bare if words == address else f"{words} ({bare})"


def _spelled(written: str, wanted: str) -> str:
    """Forums take a tag in any case, so the writer's is kept."""
    return written if written.lower() == wanted else wanted


def _value(parameter: str) -> str:
    """Without its name and its quotation marks."""
    return re.sub("(?i)^text=", "", parameter).strip('"').replace('"', "'")
