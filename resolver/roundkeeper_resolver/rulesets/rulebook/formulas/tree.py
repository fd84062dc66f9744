"""A parsed formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache


@lru_cache(maxsize=4096)
def key_of(word: str) -> str:
    """A name as it is compared: «Класс брони» is `класс_брони`."""
    return "_".join(word.casefold().replace("ё", "е").replace("-", " ").split())


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    def children(self) -> "tuple[Node, ...]":
        return ()

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.children():
            yield from child.walk()


@dataclass(frozen=True, slots=True, eq=False)
class Constant(Node):
    value: int | str


@dataclass(frozen=True, slots=True, eq=False)
class Name(Node):
    """`жизнь`, or with an owner `цель.жизнь`."""

    word: str  # as written
    key: str
    owner: Node | None = None

    def children(self) -> tuple[Node, ...]:
        return (self.owner,) if self.owner else ()


@dataclass(frozen=True, slots=True, eq=False)
class DiceTerm(Node):
    count: Node
    sides: Node

    def children(self) -> tuple[Node, ...]:
        return self.count, self.sides


@dataclass(frozen=True, slots=True, eq=False)
class Call(Node):
    """A function or a lookup table."""

    word: str
    key: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True, slots=True, eq=False)
class Chain(Node):
    """Operands with a sign between each two, worked out from the left."""

    operands: tuple[Node, ...]
    signs: tuple[str, ...]

    def children(self) -> tuple[Node, ...]:
        return self.operands


class Arithmetic(Chain):
    """Its signs are `+` and `-`, or else `*`, `/` and `%`."""


class Comparison(Chain):
    """Its signs are `==`, `!=`, `<`, `<=`, `>`, `>=` and `in`."""


class Logic(Chain):
    """Its signs are all `and`, or all `or`."""


@dataclass(frozen=True, slots=True, eq=False)
class Unary(Node):
    sign: str  # "-" or "not"
    operand: Node

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    text: str
    tree: Node


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    """`цель.жизнь -= урон`."""

    text: str
    subject: Name
    sign: str  # "=", "+=" or "-="
    tree: Node
