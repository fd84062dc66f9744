"""How each step was read, for the GM alone: what it came to, and the words that said so."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from roundkeeper_resolver.records.rounds import Declaration

# manner: a weapon, an amount or a choice. replaced: it named a target, and the GM has named another.
Role = Literal["action", "manner", "target", "fallback", "condition", "unclear", "replaced"]
Aim = Literal["enemy", "ally", "friend", "fallen", "anyone"]  # friend: an ally or oneself


class Mark(NamedTuple):
    role: Role
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Quote:
    """The words of one text that went into a step. Their places are in its BBCode."""

    marks: tuple[Mark, ...]
    post: str | None = None  # none for the GM's order or ruling
    field: str | None = None  # as in a finding; none if the post no longer has that text
    text: str = ""  # only where no field holds it


class ReadStep(Declaration):
    """Unlike a declaration, it may be one that is not played yet, such as a bonus attack that is only planned."""

    number: int = 0  # as a ruling names it; 0 if none can
    turn: str | None = None  # the post by which a ruling names its turn, where turns go by posts
    aim: Aim | None = None  # whom it can be aimed at
    reach: tuple[int, int] | None = None  # the first and the last position that it can get at
    fallbacks: list[str] = []
    only_if_fallen: str | None = None
    fault: str | None = None  # a finding's code
    extra: Literal["planned", "awaited", "made"] | None = None  # of a step that a roll has to earn
    quotes: list[Quote] = []


def recast(quotes: Iterable[Quote], *roles: Role, to: Role) -> tuple[Quote, ...]:
    return tuple(
        replace(quote, marks=tuple(mark._replace(role=to) if mark.role in roles else mark for mark in quote.marks))
        for quote in quotes
    )
