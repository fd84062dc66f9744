"""A fighter's turn as it stands."""

from dataclasses import dataclass, field, replace
from typing import Literal

from roundkeeper_resolver.dice import Dice, parse_dice
from roundkeeper_resolver.reading.steps import Fault, Step
from roundkeeper_resolver.records.posts import Post, Roll
from roundkeeper_resolver.records.readings import Quote
from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.turns.rolls import natural_faces

NO_TARGET = Fault("missing_target")


@dataclass(frozen=True, slots=True)
class Source:
    """Where a step was declared. A ruling or an announced order has no post, and an earlier version no field."""

    words: str = ""  # the deciding ones
    span: tuple[int, int] | None = None
    post: str | None = None
    field: str | None = None
    text: str = ""  # all that was written


@dataclass(frozen=True, slots=True)
class Declared(Step):
    """A step, with where it was said and what the GM made of it. One that needs a target and has none has a fault."""

    gist: str = ""  # of a step that only the GM can judge: its words, less their spelling and punctuation
    source: Source = field(default=Source(), compare=False)
    voided: bool = field(default=False, compare=False)
    entered: tuple[Enter, ...] = field(default=(), compare=False)
    quotes: tuple[Quote, ...] = field(default=(), compare=False, repr=False)
    # The targets that the player's rolls name, where the GM has aimed it at others.
    rolled_for: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def target(self) -> str | None:
        return self.targets[0] if self.targets and not self.fault else None

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.fault.candidates if self.fault else ()

    @property
    def lacks_target(self) -> bool:
        return self.fault is not None and self.fault.code in ("missing_target", "unknown_target", "ambiguous_target")

    @property
    def names_someone(self) -> bool:
        """Clearly or not."""
        return bool(self.targets) or self.fault not in (None, NO_TARGET)


@dataclass(frozen=True, slots=True)
class Said:
    """What one text declares. False if that is nothing."""

    steps: tuple[Declared, ...] = ()
    planned: tuple[Declared, ...] = ()  # extra steps, in case the rolls earn them
    is_extra: bool = False  # `steps` is itself an extra step, or its waiver
    adds: bool = False  # it goes on from an earlier declaration
    tentative: bool = False  # it stands only if nothing else was declared
    talks: bool = field(default=False, compare=False)  # there is more than a declaration
    to_the_gm: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.steps or self.planned)

    @property
    def first(self) -> Declared | None:
        return self.steps[0] if self.steps else None


@dataclass(frozen=True, eq=False)
class PostedRoll:
    """A forum roll, and what its comment says."""

    roll: Roll
    source: Source
    said: Said = Said()
    purpose: str | None = None  # in the ruleset's terms; None if only its dice and its place tell
    names: tuple[str, ...] = ()  # whom the comment names
    for_own_turn: bool = True  # and not, say, a defence
    is_check: bool = False  # it tells whether a step succeeds

    @property
    def dice(self) -> Dice | None:
        return parse_dice(self.roll.dice)

    @property
    def faces(self) -> list[int]:
        """Empty for a roll that cannot be used."""
        return natural_faces(self.roll) or []


@dataclass(frozen=True, slots=True)
class LateChange:
    """What a player said after they had rolled (D7)."""

    before: tuple[Declared, ...]
    after: tuple[Declared, ...]
    source: Source
    supplied: bool  # it named a target that was lacking, which is accepted


@dataclass(slots=True)
class Part:
    """The steps that one roll locks."""

    steps: tuple[Declared, ...] = ()
    roll: PostedRoll | None = None  # the one that locked them
    changes: list[LateChange] = field(default_factory=list)
    replaced: Declared | None = None  # the aimed step that stood before these, with no roll between
    ruled: bool = False  # the GM has said what they are
    voided: bool = False
    success: bool | None = None  # as the GM entered it

    @property
    def first(self) -> Declared | None:
        return self.steps[0] if self.steps else None

    @property
    def ignored(self) -> LateChange | None:
        return next((change for change in self.changes if not change.supplied), None)

    def settle(self, steps: tuple[Declared, ...]) -> None:
        self.steps, self.changes, self.replaced, self.ruled, self.voided = steps, [], None, True, False


@dataclass(slots=True)
class Turn:
    actor: str
    parts: dict[int, Part] = field(default_factory=dict)  # 1 is the turn itself, and each later one an extra step
    locked: int = 0  # the parts up to this one have their roll
    rolls: list[PostedRoll] = field(default_factory=list)
    last_post: Post | None = None  # in a game room
    says_more: list[str] = field(default_factory=list)  # posts with talk beside the declaration
    to_the_gm: list[str] = field(default_factory=list)
    shared: bool = False  # it is a share of an order to several fighters
    draw: Literal["roll", "fail", "waive"] | None = None  # how the GM settled the rolls that are owed
    settled: bool = False  # the GM has entered what happened instead

    def part(self, number: int = 1) -> Part:
        return self.parts.get(number) or self.parts.setdefault(number, Part())

    def in_force(self) -> "Turn":
        """Without what was said too late to count."""
        counted = {at: [one for one in part.changes if one.supplied] for at, part in self.parts.items()}
        return replace(self, parts={at: replace(part, changes=counted[at]) for at, part in self.parts.items()})
