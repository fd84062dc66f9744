"""What the turn model needs to know of a ruleset."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, Literal

from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.reading.steps import Reading, Speaker, Step
from roundkeeper_resolver.records.posts import Roll
from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.turns.scene import F, Op, Scene
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Said, Turn

TextKind = Literal["message", "comment", "story"]


class TurnRules(ABC, Generic[F, Op]):
    default: str  # the action of a target or a check that comes with no verb
    idle: str  # the action that does nothing
    aimed: frozenset[str]  # the actions that need a target
    attacks: frozenset[str]  # those that the default action is a loose word for, itself included
    unchecked: frozenset[str] = frozenset()  # those of them that need no check
    exact: frozenset[str] = frozenset()  # those of them that a roll's comment never names in place of another
    standalone: frozenset[str] = frozenset()  # a roll's comment that names one of these says nothing of an attack
    out_of_turn: frozenset[str] = frozenset()  # the choices with which a step can stand beside a pass
    wording: frozenset[str] = frozenset()  # the choices that change nothing when a step is told again
    added_by_comments: frozenset[str] = frozenset()  # the choices and amounts that a roll's comment may give a step
    for_the_gm: frozenset[str] = frozenset()  # those that only the GM can judge
    reactions: frozenset[str] = frozenset()  # those that only answer another's action
    several_steps = False  # one roll locks a turn of many steps; if not, each step is locked by a roll of its own
    defense: str | None = None  # the purpose of an unlabelled roll that no step takes
    answers: frozenset[str] = frozenset()  # the purposes of rolls that answer another's step
    defended: frozenset[str] = frozenset()  # the actions of an NPC against which a player rolls
    retold_loosely = True  # a step that is told again with the default action's word is still the same
    has_extra = False  # a roll can earn an extra step
    by_posts = False  # each post is a turn of its own

    def __init__(self, scene: Scene[F, Op]) -> None:
        self.scene = scene

    @abstractmethod
    def read(self, text: str, speaker: Speaker, kind: TextKind) -> Reading: ...

    @abstractmethod
    def locks(self, roll: PostedRoll, steps: Sequence[Declared]) -> bool: ...

    @abstractmethod
    def enter(self, turn: Turn, ruling: Enter) -> None:
        """Gives the turn an outcome that the GM entered."""

    @abstractmethod
    def order_queue(self, roll: Roll, orders: Mapping[str, Said]) -> tuple[Hashable, list[str]]:
        """Of a roll in the GM's orders to several: its sort, and who takes the rolls of that sort, in turn."""

    @abstractmethod
    def is_secret(self, roll: Roll) -> bool:
        """Whether players who saw the roll would know how an action went."""

    @abstractmethod
    def is_hostile(self, action: str) -> bool:
        """It is meant for an enemy, whomever it was aimed at."""

    def may_be_hostile(self, action: str) -> bool:
        """Only its target tells."""
        return action in self.for_the_gm

    def likely_targets(self, name: str, action: str) -> list[str]:
        """Those at whom the fighter may be expected to aim it, as the round begins."""
        team, at_enemies = self.scene.fighters[name].team, self.is_hostile(action)
        standing = (one for one in self.scene.fighters.values() if not one.out and one.name != name)
        return [one.name for one in standing if (one.team != team) == at_enemies]

    def speaker(self, name: str) -> Speaker:
        return Speaker(self.scene.fighters[name], self.scene.roster)

    def roster_seen_by(self, name: str) -> Roster:
        """Those whom this fighter's player can name."""
        return self.scene.roster

    def is_npc(self, name: str) -> bool:
        return False

    def distance(self, name: str, other: str) -> int | None:
        return None

    def purpose(self, comment: str) -> str | None:
        return None

    def labelled(self, roll: PostedRoll, actor: str, read: Callable[[str], Said]) -> PostedRoll:
        """The roll with what its comment says. `read` reads a text as that comment."""
        return replace(roll, said=read(roll.roll.comment), is_check=True)

    def answer_in(self, roll: PostedRoll) -> str | None:
        """The purpose of a roll with no label that answers another's step. None if no answer has such dice."""
        return self.defense if roll.is_check else None

    def is_extra(self, step: Step, place: int) -> bool:
        """The step, at this place in its text, is one that a roll has to earn."""
        return False

    def earns_extra(self, roll: PostedRoll) -> bool:
        """As far as the roll alone tells."""
        return False

    def is_default(self, step: Declared | None) -> bool:
        return step is not None and step.action in (None, self.default)
