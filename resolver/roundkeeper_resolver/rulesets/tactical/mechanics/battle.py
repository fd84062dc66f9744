"""The state of a round while it is played, and its record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from roundkeeper_resolver.dice import Dice
from roundkeeper_resolver.records.outcomes import Event, Finding, TraceLine
from roundkeeper_resolver.records.rulings import Withdraw
from roundkeeper_resolver.rulesets.shown_dice import ShownRoll
from roundkeeper_resolver.rulesets.tactical.rolls.supply import DiceSupply
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter, Weapon
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.steps import Step


@dataclass(frozen=True)
class Issue:
    """A finding's code and parameters."""

    code: str
    params: dict[str, Any]


class RefusedError(Exception):
    """The step has no effect, for this reason."""

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code)
        self.issue = Issue(code, params)


def needs_ruling(reason: str, **params: Any) -> RefusedError:
    return RefusedError("needs_ruling", reason=reason, **params)


@dataclass(eq=False)
class Combatant:
    start: TacticalFighter
    now: TacticalFighter
    dice: DiceSupply
    actions: int
    reactions: int
    acts: list["Act"] = field(default_factory=list)
    has_had_turn: bool = False
    is_excused: bool = False  # they began the round with a status that costs them their turn
    has_swapped: bool = False
    sprints: bool = False
    distance_moved: int = 0
    times_moved: int = 0
    only_ran_to_cover: bool = False
    must_save: bool = False
    asked_about_grapple: bool = False
    suppressed_by: "Hit | None" = None
    first_hand: "tuple[bool, tuple[str, ...]] | None" = None  # T18: was it the off-hand, and whom it struck
    has_used_other_hand: bool = False
    aim_dice: int = 0
    run_up_dice: int = 0
    run_up_declared: bool = False
    soften_dice: int = 0
    soften_against: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.start.name

    def set(self, **fields: Any) -> None:
        self.now = self.now.model_copy(update=fields)


@dataclass(eq=False)
class Act:
    """A step being played, and how it went."""

    battle: "Battle"
    actor: Combatant
    step: Step
    number: int  # its place in the turn, from 1
    key: str  # «attack2»: its place among the turn's steps of its sort, which other steps do not shift
    targets: tuple[str, ...]
    result: str = "done"
    accepted: bool = True
    issues: list[Issue] = field(default_factory=list)
    checked: tuple[int, int] | None = None  # the die that counted in its check, and the skill
    results: dict[str, str] = field(default_factory=dict)  # of an attack, by target
    reach: tuple[int, int] | None = None  # the first and the last position that it could get at

    @property
    def is_refused_for_the_hidden(self) -> bool:
        """Its player must not learn why, so for them the step has been taken, to no effect."""
        others = (self.battle.fighters[name] for name in self.targets if name != self.actor.name)
        is_shown = self.battle.options.show_hidden
        return self.result == "rejected" and not (is_shown or self.step.fault) and any(f.start.hidden for f in others)

    def report(self, code: str, **params: Any) -> None:
        self.issues.append(Issue(code, params))

    def trace(self, rule: str, code: str, **params: Any) -> None:
        self.battle.trace(rule, code, self.actor, post=self.step.source.post, **params)

    def tell(self, code: str, **params: Any) -> None:
        self.battle.tell(code, self.actor, **params)


@dataclass(frozen=True)
class Hit:
    """The damage that an attack has a right to."""

    act: Act
    weapon: Weapon
    pool: Sequence[Dice]
    zone: bool = False
    spare_dice: int = 0  # dice of the pool that count if rolled, and are not asked for


@dataclass
class Blast:
    """A delayed weapon that has been thrown."""

    hit: Hit
    times_moved: dict[str, int]  # by target, at the throw
    missed: set[str]  # those who take half for a failed check


class StoppedError(Exception):
    """A rulebook's trigger has ended the step. What was paid for it stays paid."""


class Additions:
    """Where a rulebook that extends these rules comes into a round. As it is here, it adds nothing."""

    def begin_round(self) -> None: ...

    def begin_turn(self, fighter: Combatant) -> bool:
        """Whether the fighter may act."""
        return True

    def play(self, act: Act) -> None:
        """Plays one of the option `added_actions`."""

    def begin_step(self, act: Act) -> None:
        """The step has been paid for. Raises StoppedError."""

    def aim_at(self, act: Act, targets: list[Combatant]) -> list[Combatant]:
        """Those whom a hostile step that is paid for reaches. Raises StoppedError."""
        return targets

    def after_change(self, act: Act, target: Combatant, before: TacticalFighter) -> None: ...

    def after_step(self, act: Act) -> None: ...

    def end_turn(self, fighter: Combatant) -> None: ...

    def end_round(self) -> None: ...

    def findings(self) -> list[Finding]:
        return []

    def rolls(self) -> list[ShownRoll]:
        return []


@dataclass
class Battle:
    options: TacticalOptions
    fighters: dict[str, Combatant] = field(default_factory=dict)
    withdrawals: Mapping[str, Withdraw] = field(default_factory=dict)
    blasts: list[Blast] = field(default_factory=list)
    covers_asked: set[str] = field(default_factory=set)
    enemy_lines: dict[str, tuple[int, int]] = field(default_factory=dict)  # by side: its enemies' outermost positions
    lines: list[TraceLine] = field(default_factory=list)
    story: list[Event] = field(default_factory=list)  # all that happened: the public view picks from it
    additions: Additions = field(default_factory=Additions)
    quiet: bool = False  # it is played for its end alone, and nothing is traced

    def as_now(self) -> list[TacticalFighter]:
        return [fighter.now for fighter in self.fighters.values()]

    def trace(self, rule: str, code: str, who: Combatant, post: str | None = None, **params: Any) -> None:
        if not self.quiet:
            self.lines.append(TraceLine(rule=rule, code=code, actor=who.name, post=post, params=params))

    def tell(self, code: str, who: Combatant, **params: Any) -> None:
        self.story.append(Event(code=code, actor=who.name, params=params))
