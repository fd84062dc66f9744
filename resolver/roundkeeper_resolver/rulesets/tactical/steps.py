"""One step of a turn, as the mechanics take it. Stored rulings and findings' ids depend on its `repr`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from roundkeeper_resolver.names.words import split_words
from roundkeeper_resolver.reading.steps import OTHER
from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.rulesets.tactical.sheet.arms import Kind
from roundkeeper_resolver.turns.turn import Declared, Source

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
ACTIONS: tuple[str, ...] = get_args(Action)
ATTACKS = frozenset({"attack", "burst", "volley"})
MANOEUVRES = frozenset({"grapple", "disarm", "unbalance"})
CHECKED = ATTACKS | MANOEUVRES
HOSTILE = CHECKED | {"suppress"}
FOR_THE_GM = frozenset({"juggle", "spell", "special"})
COST_AN_ACTION = frozenset({"suppress", "sprint", "take_cover", "coordinate", "unjam"})
ORDERING = frozenset({"handoff", "go_after", "go_before"})
IDLE = ORDERING | {"pass", "soften"}
Heading = Literal["forward", "back", "elsewhere"]
_HEADINGS: tuple[Heading, ...] = ("back", "forward", "elsewhere")


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    candidates: tuple[str, ...] = ()
    word: str | None = None
    any_will_do: bool = False  # «любого гоблина»


@dataclass(frozen=True, slots=True)
class Step:
    action: Action  # or one that a rulebook adds
    targets: tuple[str, ...] = ()  # of a move: whom it heads for, or away from
    fallbacks: tuple[str, ...] = ()  # who stands in for a target that has fallen, in order
    fallback_for: str | None = None  # the one target that they stand in for; any, if None
    only_if_fallen: str | None = None
    weapon: str | None = None  # the fighter's own name for it, or the word used
    kind: Kind | None = None  # what the verb asks for: «стреляю», «рублю»
    hand: Literal["off", "both"] | None = None
    by_reaction: bool = False
    amount: int | None = None  # distances moved, or reactions spent
    heading: Heading | None = None  # elsewhere: to a place that is not on the line
    position: int | None = None  # where a move heads, if it names no fighter
    run_up: bool = False
    cover: str | None = None  # a grade, a key of the option `covers`, or the word used
    gist: str = ""  # of a step for the GM: its words, less their spelling; of a rulebook's: its choices
    fault: Fault | None = None
    source: Source = field(default=Source(), compare=False, repr=False)
    voided: bool = field(default=False, compare=False, repr=False)
    entered: tuple[Enter, ...] = field(default=(), compare=False, repr=False)
    rolled_for: tuple[str, ...] = field(default=(), compare=False, repr=False)


def step_of(step: Declared) -> Step:
    """A step on a condition that only the GM can judge is a special one."""
    if step.action == OTHER or (step.conditional and not step.only_if_fallen):
        gist = step.gist or " ".join(word.key for word in split_words(step.source.words))
        return Step("special", step.targets, gist=gist, source=step.source, voided=step.voided, entered=step.entered)
    action, fault, choices = cast(Action, step.action or "attack"), step.fault, step.choices
    # What the reader found beside an action that has no use for it is left out.
    weapons = step.things.get("weapon", ()) if action in ATTACKS | {"suppress", "swap"} else ()
    choices -= set() if action in ATTACKS | {"swap"} else {"ranged", "melee"}
    choices -= set() if action in ("move", "sprint") else set(_HEADINGS)
    return Step(
        action,
        step.targets,
        step.fallbacks,
        step.fallback_for,
        step.only_if_fallen,
        weapon=next(iter(weapons), None),
        kind="ranged" if "ranged" in choices else "melee" if "melee" in choices else None,
        hand="both" if "both_hands" in choices else "off" if "off_hand" in choices else None,
        by_reaction="by_reaction" in choices,
        amount=step.amounts.get("reaction" if step.action in ("aim", "soften") else "distance"),
        heading=next((heading for heading in _HEADINGS if heading in choices), None),
        position=step.amounts.get("position"),
        run_up="run_up" in choices,
        cover=next(iter([*sorted(choices & {"full", "half"}), *step.things.get("cover", ())]), None),
        gist=step.gist if action in ACTIONS else repr((sorted(step.choices), sorted(step.amounts.items()))),
        fault=Fault(fault.code, fault.candidates, fault.word, fault.wish is not None) if fault else None,
        source=step.source,
        voided=step.voided,
        entered=step.entered,
        rolled_for=step.rolled_for,
    )


def steps_of(steps: Iterable[Declared]) -> tuple[Step, ...]:
    return tuple(map(step_of, steps))
