"""CSS selectors that turn most elements down by a glance, since soupsieve takes many times longer to."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import soupsieve
from bs4 import Tag

from roundkeeper_scraper import limits

_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class _Glance(NamedTuple):
    """What an element must have to be worth a closer look. An empty value asks for nothing."""

    name: str = ""
    css_class: str = ""
    id: str = ""


class Selector:
    """An empty one matches nothing."""

    def __init__(self, css: str) -> None:
        self._compiled = soupsieve.compile(css) if css else None
        self._glances = _glances(css)

    def matches(self, tag: Tag) -> bool:
        attrs: dict[str, Any] = tag.attrs
        for name, css_class, tag_id in self._glances:
            if (
                (not name or name == tag.name)
                and (not css_class or css_class in attrs.get("class", ()))
                and (not tag_id or tag_id == attrs.get("id"))
            ):
                return self._compiled is not None and self._compiled.match(tag)
        return False

    def first(self, root: Tag, *, outside: Tag | None = None) -> Tag | None:
        return next(self.outermost(root, outside=outside), None)

    def every(self, root: Tag) -> list[Tag]:
        return [node for node in root.descendants if isinstance(node, Tag) and self.matches(node)]

    def outermost(self, root: Tag, *, outside: Tag | None = None) -> Iterator[Tag]:
        """Matches under `root` in the page's order, but none inside another."""
        levels = [iter(root.contents)] if self._compiled else []
        while levels:
            for node in levels[-1]:
                if not isinstance(node, Tag) or node is outside:
                    continue
                if self.matches(node):
                    yield node
                elif node.contents and len(levels) < limits.MOST_NESTING:
                    levels.append(iter(node.contents))
                    break
            else:
                levels.pop()


@cache
def selector(css: str) -> Selector:
    return Selector(css)


def _glances(css: str) -> list[_Glance]:
    if re.search(r"""[\\|]|/\*|["'][^"']*[()\[\]][^"'=]*["']""", css):
        return [_Glance()]
    while (bare := _INNERMOST_BRACKETS.sub("\0", css)) != css:
        css = bare
    return [_glance(re.split(r"[\s>+~]", part.strip())[-1]) for part in css.split(",") if part.strip()]


def _glance(compound: str) -> _Glance:
    def part(pattern: str) -> str:
        return match[1] if (match := re.search(pattern, compound)) else ""

    return _Glance(part(r"^([\w-]+)").lower(), part(r"\.([\w-]+)"), part(r"#([\w-]+)"))
