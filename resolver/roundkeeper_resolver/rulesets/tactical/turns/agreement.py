"""The message and the roll comments as one declaration (D2, D4), and targets that come later (D7)."""

from collections.abc import Sequence
from dataclasses import replace

from roundkeeper_resolver.rulesets.tactical.rolls.thrown import Thrown
from roundkeeper_resolver.rulesets.tactical.steps import (
    CHECKED,
    FOR_THE_GM,
    HOSTILE,
    MANOEUVRES,
    MOST_STEPS,
    Fault,
    Step,
)

_LACKING = ("missing_target", "unknown_target", "ambiguous_target")


def with_comments(steps: Sequence[Step], rolls: Sequence[Thrown], *, bare_d10_attacks: bool) -> tuple[Step, ...]:
    """A comment may name a step's target, or declare a step that the message lacks, and must not contradict it."""
    result = list(steps)
    checks = [roll for roll in rolls if roll.is_d10 and roll.purpose in (None, "attack", "check")][: 2 * MOST_STEPS]
    damage = [roll for roll in rolls if roll.for_own_turn and roll not in checks][: 2 * MOST_STEPS]
    for place, roll in enumerate(checks):
        if roll.says and not agrees(roll.says, result):
            _take(roll.says, result, place, len(checks))
    for roll in damage:
        if roll.says and roll.says.targets and not agrees(roll.says, result):
            _take(roll.says, result, 0, 1)
    attack = next((roll for roll in checks if roll.purpose == "attack" or bare_d10_attacks), None)
    if not result and attack:
        result.append(Step("attack", fault=Fault("missing_target"), source=attack.source))
    return tuple(result[: MOST_STEPS + 1])


def supplied(locked: Sequence[Step], later: Sequence[Step]) -> tuple[Step, ...]:
    """The locked steps, with the targets that they lacked taken from a later message."""
    known = {step.targets for step in locked if step.action in HOSTILE}
    named = [step for step in later if step.targets and step.action in HOSTILE]
    offers = iter(named if len(named) == sum(step.action in HOSTILE for step in locked) else [])
    spare = iter([step for step in named if step.targets not in known] or named)
    steps = []
    for step in locked:
        offer = next(offers, None) if step.action in HOSTILE else None
        if lacks_target(step) and (offer := offer or next(spare, None)):
            step = _aimed(step, offer)
        steps.append(step)
    return tuple(steps)


def restates(later: Sequence[Step], steps: Sequence[Step]) -> bool:
    """It says some of the same again, perhaps in fewer words."""
    return all(any(_is_within(again, step) for step in steps) for again in later)


def lacks_target(step: Step) -> bool:
    return step.fault is not None and step.fault.code in _LACKING


def _is_within(again: Step, step: Step) -> bool:
    same_deed = again.action == step.action or (again.action == "attack" and step.action in HOSTILE)
    if again.action in FOR_THE_GM or not same_deed:
        return again == step
    details = ("targets", "fallbacks", "weapon", "hand", "amount", "heading", "cover", "by_reaction", "only_if_fallen")
    same_place = again.position in (None, step.position)
    return same_place and all(getattr(again, name) in (None, (), False, getattr(step, name)) for name in details)


def agrees(says: Step, steps: Sequence[Step]) -> bool:
    deeds = [step for step in steps if step.action in HOSTILE | FOR_THE_GM]
    if says.action in MANOEUVRES:
        deeds = [step for step in deeds if step.action == says.action or step.action in FOR_THE_GM]
    if not says.targets:
        # A bare «атака» is a label. With nothing else declared, its words are all that there is.
        return bool(deeds) or (bool(steps) and says.action == "attack")
    reached = {name for step in deeds for name in (*step.targets, *step.fallbacks)}
    return set(says.targets) <= reached or any(step.action in FOR_THE_GM and not step.targets for step in deeds)


def _take(says: Step, steps: list[Step], place: int, rolls: int) -> None:
    hostile = [index for index, step in enumerate(steps) if step.action in HOSTILE]
    unaimed = next((index for index in hostile if lacks_target(steps[index]) and _may_mean(says, steps[index])), None)
    passes = [index for index, step in enumerate(steps) if step.action == "pass"]
    checked = [index for index in hostile if steps[index].action in CHECKED]
    if unaimed is not None and says.targets:
        steps[unaimed] = _aimed(steps[unaimed], says)
    elif hostile and (place < len(checked) or rolls <= len(hostile)):
        index = (checked or hostile)[min(place, len(checked or hostile) - 1)]
        steps[index] = _in_conflict(steps[index], says)
    elif passes and not says.by_reaction:
        steps[passes[0]] = _in_conflict(replace(says, source=steps[passes[0]].source), says)
    else:
        steps.append(says)


def _may_mean(says: Step, step: Step) -> bool:
    fault = step.fault
    ambiguous = fault is not None and fault.code == "ambiguous_target" and not fault.any_will_do
    same_deed = says.action not in MANOEUVRES or says.action == step.action
    return same_deed and not (fault and ambiguous and _other_name(says, fault))


def _other_name(says: Step, fault: Fault) -> bool:
    """«Гоблина» in the message and «по Орку» on the roll. A long list of candidates is cut short, so names tell."""
    stems = {name.rstrip("0123456789") for name in fault.candidates}
    return not {name.rstrip("0123456789") for name in says.targets} <= stems


def _aimed(step: Step, offer: Step) -> Step:
    return replace(step, targets=offer.targets, fallbacks=step.fallbacks or offer.fallbacks, fault=None)


def _in_conflict(step: Step, says: Step) -> Step:
    candidates = tuple(dict.fromkeys((*step.targets, *(step.fault.candidates if step.fault else ()), *says.targets)))
    words = " / ".join(dict.fromkeys((step.source.words, says.source.words)))
    return replace(step, fault=Fault("conflicting_declaration", candidates), source=replace(step.source, words=words))
