"""CSS selectors that settle most elements at a glance, since soupsieve takes many times longer."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import soupsieve
from bs4 import Tag

from roundkeeper_scraper import limits

_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNUSUAL = re.compile(r"""[\\|]|/\*|["'][^"']*[()\[\]][^"'=]*["']""")  # escapes, comments, brackets in strings
_SIMPLE = re.compile(r"[\w-]*(?:\.[\w-]+)*")


class _Glance(NamedTuple):
    """What an element must have to match one of a selector's alternatives."""

    name: str = ""
    classes: frozenset[str] = frozenset()
    attribute: str = ""
    inside: tuple[str, str] | None = None  # an ancestor's attribute, and a word of it
    is_all: bool = False  # the alternative asks for nothing else


class Selector:
    """An empty one matches nothing."""

    def __init__(self, css: str) -> None:
        self._compiled = soupsieve.compile(css or ":not(*)")
        self._glances = _glances(css)

    def matches(self, tag: Tag) -> bool:
        attrs: dict[str, Any] = tag.attrs
        for name, classes, attribute, inside, is_all in self._glances:
            if (name and name != tag.name) or (attribute and attribute not in attrs):
                continue
            if classes and not classes.issubset(attrs["class"].split()):
                continue
            if not inside or _is_inside(tag, *inside):
                return is_all or self._compiled.match(tag)
        return False

    def first(self, root: Tag, *, outside: Tag | None = None) -> Tag | None:
        return next(self.outermost(root, outside=outside), None)

    def every(self, root: Tag) -> list[Tag]:
        return [node for node in root.descendants if isinstance(node, Tag) and self.matches(node)]

    def outermost(self, root: Tag, *, outside: Tag | None = None) -> Iterator[Tag]:
        """Matches under `root` in the page's order, but none inside another."""
        levels = [iter(root.contents)] if self._glances else []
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


def _is_inside(tag: Tag, attribute: str, word: str) -> bool:
    parent = tag.parent
    while parent is not None and word not in parent.attrs.get(attribute, ""):
        parent = parent.parent
    return parent is not None


def _glances(css: str) -> list[_Glance]:
    if _UNUSUAL.search(css):
        return [_Glance()]
    while (bare := _INNERMOST_BRACKETS.sub("\0", css)) != css:
        css = bare
    return [_glance(alternative.strip()) for alternative in css.split(",") if alternative.strip()]


def _glance(alternative: str) -> _Glance:
    last = re.split(r"[\s>+~]", alternative)[-1]
    classes = frozenset(re.findall(r"\.([\w-]+)", last))
    outer = None if re.search("[+~]", alternative) else re.search(r"([.#])([\w-]+)", alternative.removesuffix(last))
    return _Glance(
        name=re.split(r"[^\w-]", last)[0].lower(),
        classes=classes,
        attribute="class" if classes else "id" if "#" in last else "",
        inside=("id" if outer[1] == "#" else "class", outer[2]) if outer else None,
        is_all=_SIMPLE.fullmatch(alternative) is not None,
    )
