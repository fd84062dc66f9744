"""CSS selectors that settle most elements at a glance, since soupsieve takes many times longer."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import soupsieve
from bs4 import Tag

from roundkeeper_scraper import limits

_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_UNUSUAL = re.compile(r"""[\\|]|/\*|["'][^"']*[()\[\]][^"'=]*["']""")  # escapes, comments, brackets in strings
_SIMPLE = re.compile(r"[\w-]*(?:[.#][\w-]+)*")
_PLAIN = re.compile(r"[\w\s.#>-]*")


class _Glance(NamedTuple):
    """What an element must have to match one of a selector's alternatives."""

    name: str = ""
    classes: frozenset[str] = frozenset()
    id: str = ""
    outer: "Selector | None" = None  # what an ancestor must match
    is_child: bool = False  # that ancestor is the parent
    is_all: bool = False  # the alternative asks for nothing else


class Selector:
    """An empty one matches nothing."""

    def __init__(self, css: str) -> None:
        self._compiled = soupsieve.compile(css or ":not(*)")
        self._glances = _glances(css)
        self._bare_names = {glance.name for glance in self._glances if not glance.classes and not glance.id}

    def matches(self, tag: Tag) -> bool:
        attrs: dict[str, Any] = tag.attrs
        if not attrs and tag.name not in self._bare_names and "" not in self._bare_names:
            return False
        for name, classes, own_id, outer, is_child, is_all in self._glances:
            if (name and name != tag.name) or (own_id and own_id != attrs.get("id")):
                continue
            if classes and not ("class" in attrs and classes.issubset(attrs["class"].split())):
                continue
            if not outer or any(map(outer.matches, islice(tag.parents, 1 if is_child else None))):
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


def _glances(css: str) -> list[_Glance]:
    if _UNUSUAL.search(css):
        return [_Glance()]
    while (bare := _INNERMOST_BRACKETS.sub("\0", css)) != css:
        css = bare
    return [_glance(alternative.strip()) for alternative in css.split(",") if alternative.strip()]


def _glance(alternative: str) -> _Glance:
    last = re.split(r"[\s>+~]", alternative)[-1]
    before = alternative.removesuffix(last).rstrip()
    outer = selector(before.removesuffix(">")) if before and _PLAIN.fullmatch(before) else None
    ids = re.findall(r"#([\w-]+)", last)
    return _Glance(
        name=re.split(r"[^\w-]", last)[0].lower(),
        classes=frozenset(re.findall(r"\.([\w-]+)", last)),
        id=ids[0] if ids else "",
        outer=outer,
        is_child=before.endswith(">"),
        is_all=bool(_SIMPLE.fullmatch(last) and len(ids) < 2 and (outer or not before)),
    )
