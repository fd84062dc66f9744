"""Reads a tactical turn: the reader's steps, in the order and the shape that the rules play them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from roundkeeper_resolver.reading.reader import read
from roundkeeper_resolver.reading.steps import ALL, MOST_STEPS, OTHER, Fault, Reading, Source, Speaker, Step
from roundkeeper_resolver.reading.tokens import relation
from roundkeeper_resolver.reading.vocabulary import Vocabulary
from roundkeeper_resolver.records.readings import Mark

_ATTACKS = ("attack", "burst", "volley")
_COVERS = ("cover", "take_cover")
_FREE = ("move", "cover", "swap", "leave_cover", "pass", "handoff")
# Choices that only tell which step is meant, and are not a part of it.
_HINTS = frozenset({"by_action", "running", "toward", "charging", "paying", "all_reactions", "singly", "strange"})


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.bundled(__package__)


def read_turn(text: str, speaker: Speaker, *, source: Source = "message") -> Reading:
    return as_played(read(text, speaker, vocabulary(), source), speaker)


def as_played(reading: Reading, speaker: Speaker) -> Reading:
    played = [each for step in reading.steps for each in _played(step, reading.steps, speaker)]
    steps = [replace(step, choices=step.choices - _HINTS) for step in _with_covers(_with_aim_first(played))]
    if len(steps) > MOST_STEPS:
        steps[MOST_STEPS:] = [_for_the_gm(steps[MOST_STEPS])]
    return replace(reading, steps=tuple(steps))


def _played(step: Step, turn: Sequence[Step], speaker: Speaker) -> list[Step]:
    is_an_allys_name = step.action is None and any(relation(name, speaker) == "ally" for name in step.targets)
    is_strange = step.action is None and "strange" in step.choices and not step.things
    if step.conditional or is_an_allys_name or is_strange or step.action == "flee":
        return [_for_the_gm(step)]
    rivals = [
        name for other in turn if other.action in (None, *_ATTACKS) and other is not step for name in other.targets
    ]
    if (
        step.action is None and step.targets and rivals and not (step.choices or step.things)
    ):  # «В Орка. Тогда в Гоблина»
        return [replace(step, targets=(), fault=Fault("conflicting_declaration", (*rivals, *step.targets)))]
    if step.action in _ATTACKS or (step.action is None and (step.things or step.amounts)):
        return _attacks(replace(step, action=step.action or "attack"), turn, speaker)
    if step.action == "coordinate" and len(step.targets) > 1:
        return [replace(step, targets=(target,)) for target in step.targets]
    if step.action in ("aim", "soften"):
        return [_paid_in_reactions(step)]
    if step.action in _FREE and "by_action" not in step.choices:
        step = replace(step, choices=step.choices - {"by_reaction"})
    if step.action in ("move", "sprint"):
        return [_movement(step, turn)]
    return [replace(step, action="take_cover") if step.action == "cover" and "by_action" in step.choices else step]


def _for_the_gm(step: Step) -> Step:
    marks = (Mark("unclear", *step.span), *(mark._replace(role="unclear") for mark in step.marks))
    return Step(OTHER, fault=Fault("unknown_action"), span=step.span, marks=marks)


def _attacks(step: Step, turn: Sequence[Step], speaker: Speaker) -> list[Step]:
    """One may stand for several, as «по очереди» and «дважды» do, or for a move too, as «бросаюсь на Орка» does."""
    own = [name for name in step.things.get("weapon", ()) if name in speaker.things.get("weapon", ())]
    choices = step.choices - {"run_up"} | ({"both_hands"} if len(own) > 1 else set())
    if "paying" in choices and (len(step.targets) > 1 or "both_hands" in choices):
        choices -= {"by_reaction"}
    weapons = () if "both_hands" in choices else tuple(own) or step.things.get("weapon", ())
    step, times = replace(step, choices=choices, things={"weapon": weapons}, amounts={}), step.amounts.get("times", 1)
    is_moving = any(other.action in ("move", "sprint") for other in turn)
    move = Step("move", step.targets[:1], span=step.span, marks=step.marks)
    moves = [move] if "charging" in choices and not is_moving else []
    if ("singly" in choices and step.targets) or times == len(step.targets) > 1:
        return [replace(step, targets=(target,)) for target in step.targets]
    # «Два выстрела: один в Орка, другой в Гоблина» is two attacks, and not three.
    is_their_sum = times == sum(other.action == step.action for other in turn) > 1
    if len(step.targets) > 1 or "both_hands" in choices or is_their_sum:
        return [*moves, step]
    if "by_reaction" in choices and ("by_action" in choices or times == 2):
        return [*moves, replace(step, choices=choices - {"by_reaction"}), step]
    return [*moves, *[step] * min(max(times, 1), MOST_STEPS + 1)]


def _paid_in_reactions(step: Step) -> Step:
    count = step.amounts.get("reaction") or step.amounts.get("times") or (ALL if "all_reactions" in step.choices else 1)
    targets = step.targets if step.action == "soften" else ()
    amounts = {"reaction": count} if count != 1 else {}
    return Step(step.action, targets, amounts=amounts, span=step.span, marks=step.marks)


def _movement(step: Step, turn: Sequence[Step]) -> Step:
    """A run is a sprint if an action goes on it, or if it is longer than the free move and no attack needs that."""
    is_running, is_far = "running" in step.choices, step.amounts.get("distance", 0) > 1
    is_attacking = any(other.action in _ATTACKS for other in turn)
    is_a_sprint = (is_running or is_far) if "by_action" in step.choices else is_running and is_far and not is_attacking
    choices = step.choices - {"back"} if "toward" in step.choices else step.choices
    return replace(step, action="sprint" if is_a_sprint else step.action, choices=choices)


def _with_aim_first(steps: Sequence[Step]) -> list[Step]:
    """«Стреляю в Орка, с прицеливанием»: aiming that no attack follows is for the last one."""
    attacks = [place for place, step in enumerate(steps) if step.action in _ATTACKS]
    if not attacks:
        return list(steps)
    before, attack, after = steps[: attacks[-1]], steps[attacks[-1]], steps[attacks[-1] + 1 :]
    aims = [step for step in after if step.action == "aim"]
    return [*before, *aims, attack, *(step for step in after if step.action != "aim")]


def _with_covers(steps: Sequence[Step]) -> Iterator[Step]:
    """Only a step into cover has one: its own, or that of the move before it, as in «бегу к машине, прячусь за ней»."""
    reached: tuple[str, ...] = ()
    for step in steps:
        things = dict(step.things)
        named = things.pop("cover", ())
        if step.action in _COVERS and (named or reached):
            things["cover"] = named or reached
        reached = named if step.action == "move" else ()
        yield replace(step, things=things)
