"""One fighter's turn, as their posts and the GM's rulings leave it."""

from dataclasses import dataclass, field
from typing import Literal

from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.rulesets.skirmish.claims import Claim


@dataclass(frozen=True, slots=True)
class Throw:
    roll: Roll
    post: str
    face: int | None  # None unless it is one d10 that showed a possible face


@dataclass(slots=True)
class Step:
    """The action, or a bonus attack that was planned or rolled."""

    claim: Claim | None = None
    throw: Throw | None = None
    bad_throw: Throw | None = None  # other dice that were rolled where its d10 was due
    replaced: Claim | None = None  # the attack that was declared before this one, with no roll between
    unaimed: Claim | None = None  # what was claimed at the roll, if the target came later
    ignored: Claim | None = None  # a change that came after the roll
    ruled: bool = False  # the GM has said what it is
    void: bool = False
    success: bool | None = None  # as the GM entered it

    @property
    def natural_ten(self) -> bool:
        return self.throw is not None and self.throw.face == 10


@dataclass(slots=True)
class Turn:
    actor: str
    steps: dict[int, Step] = field(default_factory=dict)  # by number: 1 is the action, and 2 the first bonus attack
    rolled: int = 0  # steps up to this one have their d10
    bad_throws: list[Throw] = field(default_factory=list)
    last_post: Post | None = None  # in a game room
    says_more: list[str] = field(default_factory=list)
    draw: Literal["roll", "fail", "waive"] | None = None  # how the GM settled the rolls that are owed
    settled: bool = False  # the GM has entered what happened instead

    def step(self, number: int) -> Step:
        return self.steps.setdefault(number, Step())

    @property
    def gist(self) -> str:
        """The action, and every second thought after a roll. A roll or a bonus attack does not change it."""
        afterthoughts = [
            (number, step.ignored and step.ignored.gist, step.claim.gist)
            for number, step in sorted(self.steps.items())
            if step.claim and (step.ignored or step.unaimed)
        ]
        action = self.step(1).claim
        return repr((action and action.gist, afterthoughts))
