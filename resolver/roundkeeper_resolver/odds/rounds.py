"""What a simulated round comes to, under any rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.outcomes import Event
from roundkeeper_resolver.records.rounds import Declaration, Order
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.turn import Turn


@dataclass(frozen=True, slots=True)
class PlayedRound:
    turns: Sequence[Turn]  # in the order of their posts, had there been any
    fighters: Mapping[str, Fighter]
    finished: bool
    winner: str | None
    codes: set[str]  # of its findings
    last_round: Sequence[Declaration] = ()
    orders: Sequence[Order] = ()
    is_stuck: bool = False  # every later round would be the same


class Simulator(Protocol):
    def policy(self, scene: Scene[Any, Any]) -> list[Event]:
        """How the fighters are played, for the phrases `odds_policy.<code>`."""
        ...

    def play(self, scene: Scene[Any, Any], chance: Random, order: Sequence[str]) -> PlayedRound:
        """`chance` makes the fighters' choices, and `order` is the one in which they post throughout this fight."""
        ...
