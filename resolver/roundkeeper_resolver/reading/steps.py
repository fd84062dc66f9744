"""What the reader is given besides a text, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.readings import Mark

Span = tuple[int, int]
FaultCode = Literal[
    "missing_target",
    "unknown_target",
    "ambiguous_target",
    "conflicting_declaration",
    "multiple_actions",
    "unknown_action",
]
Source = Literal["message", "comment", "story", "marked"]  # marked: the bold or coloured part of a story
Wish = Literal["any", "nearest"]
OTHER = "other"  # the action of a deed that the vocabulary lacks
MOST_STEPS = 30
ALL = -1  # as an amount: all that there is


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a step is a question."""

    code: FaultCode
    candidates: tuple[str, ...] = ()  # whom it may mean, the likeliest first
    word: str | None = None  # the name that was not understood, in the nominative: a possible alias
    described: bool = False  # that word is an ordinary one («жирного»), and so nobody else's name
    beside: tuple[str, ...] = ()  # the targets that were understood
    wish: Wish | None = None  # «любого», «ближайшего»: one of the candidates will do


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that the speaker does. One that needs a target and names none has no fault: a roll may yet name it."""

    action: str | None  # None where only a target is named: «по Клаве»
    targets: tuple[str, ...] = ()
    fault: Fault | None = None
    fallbacks: tuple[str, ...] = ()  # who stands in for a target that has fallen, in order
    fallback_for: str | None = None  # the one target that they stand in for; any, if None
    only_if_fallen: str | None = None  # «если убью Орка, …»
    conditional: bool = False  # it waits on what one of its choices names, or else on what only the GM can judge
    in_passing: bool = False  # «прикрывая Хельгу»: it may be only the manner of another step
    choices: frozenset[str] = frozenset()  # the vocabulary's names for how it is done
    amounts: Mapping[str, int] = field(default_factory=dict)  # by the vocabulary's units
    things: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by kind: the scene's name, or the word used
    span: Span = field(default=(0, 0), compare=False)
    marks: tuple[Mark, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Reading:
    steps: tuple[Step, ...] = ()
    talk: tuple[Span, ...] = ()  # the sentences that declare nothing
    to_the_gm: bool = False  # it asks something, addresses the GM, or says that it is not final
    adds: bool = False  # «также…»: it goes on from an earlier declaration
    tentative: bool = False  # «стою», «жду»: its steps stand only if nothing else was declared


@dataclass(frozen=True)
class Speaker:
    """Who declares, and what there is to name."""

    fighter: Fighter
    roster: Roster
    things: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by kind: their weapons, the scene's covers
    unseen: frozenset[str] = frozenset()  # fighters whom a word for several does not take in
    last_round: Sequence[Step] = ()  # for «то же самое» and «продолжаю рубить»
    steps_of: Callable[[str], Sequence[Step]] = lambda _: ()  # another's in this round, for «того же, кого и Бьорн»
