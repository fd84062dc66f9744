"""What a ruleset tells the GM's pictures: how much more a fighter can take, and who went for whom."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from roundkeeper_resolver.records.rounds import Declaration

Fields = Mapping[str, Any]
# "aimed": played, but neither a hit nor a miss as far as the rules tell. "dropped": declared, and not played.
Kind = Literal["hit", "miss", "help", "pending", "aimed", "dropped"]

_PENDING = ("awaits_roll", "needs_ruling")
_DROPPED = ("fell_first", "skipped", "wasted", "pinned", "held", "condition_unmet")


@dataclass(frozen=True, slots=True)
class Health:
    field: str | None  # the figure that is shown with it
    value: int  # that figure
    left: int  # how much more puts the fighter out
    full: int | None = None  # `left` when unhurt. None: the rules do not say, so it is the most that they have had
    counts: Literal["down", "up", "one_blow"] = "down"  # as hit points do, as wounds do, or not at all
    limit: int = 0  # the `value` that puts the fighter out


@dataclass(frozen=True, slots=True)
class Arrow:
    actor: str
    target: str
    action: str
    kind: Kind
    result: str | None = None  # the phrase `result.<result>`


def unplayed(declaration: Declaration) -> Kind | None:
    if declaration.result in _PENDING:
        return "pending"
    return "dropped" if not declaration.accepted or declaration.result in _DROPPED else None


def arrows_of(declaration: Declaration, kind: Kind) -> Iterator[Arrow]:
    for target in dict.fromkeys(declaration.all_targets):
        yield Arrow(declaration.actor, target, declaration.action, kind, declaration.result)
