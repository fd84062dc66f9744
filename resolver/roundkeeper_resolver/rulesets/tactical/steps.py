"""One step of a turn, as declared: what the reader gives and the mechanics take."""

from dataclasses import dataclass, field
from typing import Literal

from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.rulesets.tactical.sheet.arms import Kind

Action = Literal[
    "attack",
    "burst",
    "volley",
    "suppress",
    "grapple",
    "disarm",
    "unbalance",
    "move",
    "sprint",
    "cover",
    "take_cover",
    "leave_cover",
    "swap",
    "aim",
    "soften",
    "coordinate",
    "unjam",
    "pass",
    "handoff",
    "go_after",
    "go_before",
    "juggle",
    "spell",
    "special",
]
ATTACKS = frozenset({"attack", "burst", "volley"})
MANOEUVRES = frozenset({"grapple", "disarm", "unbalance"})
CHECKED = ATTACKS | MANOEUVRES
HOSTILE = CHECKED | {"suppress"}
FOR_THE_GM = frozenset({"juggle", "spell", "special"})
COST_AN_ACTION = frozenset({"suppress", "sprint", "take_cover", "coordinate", "unjam"})
ORDERING = frozenset({"handoff", "go_after", "go_before"})
IDLE = ORDERING | {"pass", "soften"}
MOST_STEPS = 30
ALL = -1  # as an amount: every reaction that is left


@dataclass(frozen=True, slots=True)
class Source:
    """Where a step was declared. A ruling or an announced order has no post."""

    words: str = ""
    span: tuple[int, int] | None = None
    post: str | None = None
    field: str | None = None


@dataclass(frozen=True, slots=True)
class Fault:
    code: Literal["missing_target", "unknown_target", "ambiguous_target", "conflicting_declaration"]
    candidates: tuple[str, ...] = ()
    word: str | None = None
    any_will_do: bool = False  # «любого гоблина»


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    targets: tuple[str, ...] = ()  # of a move: whom it heads for, or away from
    fallbacks: tuple[str, ...] = ()  # who stands in for a target that has fallen, in order
    fallback_for: str | None = None  # the one target that they stand in for; any, if None
    only_if_fallen: str | None = None
    weapon: str | None = None  # the fighter's own name for it, or the word used
    kind: Kind | None = None  # what the verb asks for: «стреляю», «рублю»
    hand: Literal["off", "both"] | None = None
    by_reaction: bool = False
    amount: int | None = None  # distances moved, or reactions spent
    heading: Literal["forward", "back", "elsewhere"] | None = None  # elsewhere: to a place that is not on the line
    position: int | None = None  # where a move heads, if it names no fighter
    run_up: bool = False
    cover: str | None = None  # a grade, a key of the option `covers`, or the word used
    gist: str = ""  # of a step for the GM: its words, less their spelling and punctuation
    fault: Fault | None = None
    source: Source = field(default=Source(), compare=False, repr=False)
    voided: bool = field(default=False, compare=False, repr=False)
    entered: tuple[Enter, ...] = field(default=(), compare=False, repr=False)
