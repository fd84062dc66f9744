"""The GM's rulings on a turn, in the order made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rulings import Accept, Declare, Enter, Ruling, Void
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import MOST_DAMAGE_DICE
from roundkeeper_resolver.rulesets.tactical.steps import CHECKED, FOR_THE_GM, HOSTILE, Action, Fault, Source, Step
from roundkeeper_resolver.rulesets.tactical.turns.orders import Orders
from roundkeeper_resolver.rulesets.tactical.turns.turn import Turn

_NEED_A_TARGET = HOSTILE | {"coordinate", "handoff"}


def apply_rulings(turn: Turn, rulings: Sequence[Ruling], orders: Orders) -> None:
    for ruling in rulings:
        match ruling:
            case Declare():
                turn.steps = _declared(turn.steps, ruling, orders)
                turn.changes = turn.changes if ruling.step else []
            case Accept():
                turn.steps = next((change.after for change in turn.changes if not change.supplied), turn.steps)
                turn.changes = []
            case Void():
                steps = turn.steps or (Step("pass"),)
                turn.steps = tuple(
                    replace(step, voided=True) if ruling.step in (None, number) else step
                    for number, step in enumerate(steps, 1)
                )
                turn.changes = turn.changes if ruling.step else []
            case Enter():
                turn.steps = _entered(turn.steps, ruling, orders)
    if turn.steps:
        turn.undeclared = None


def _declared(steps: tuple[Step, ...], ruling: Declare, orders: Orders) -> tuple[Step, ...]:
    """With no step named, words or an action replace the turn, and a target alone re-aims the step that needs one."""
    if ruling.step:
        index = min(ruling.step - 1, len(steps))
    elif ruling.text or ruling.action:
        return _new_steps(None, ruling, orders) or steps
    else:
        aimed = [index for index, step in enumerate(steps) if step.action in _NEED_A_TARGET]
        index = next((index for index in aimed if steps[index].fault), aimed[0] if aimed else len(steps))
    old = steps[index] if index < len(steps) else None
    return (*steps[:index], *(_new_steps(old, ruling, orders) or steps[index : index + 1]), *steps[index + 1 :])


def _new_steps(old: Step | None, ruling: Declare, orders: Orders) -> tuple[Step, ...]:
    if ruling.text:
        steps = orders.read(ruling.text, ruling.actor)
        if not steps and not orders.is_in_a_group(ruling.actor):
            return (Step("special", gist=ruling.text, source=Source(ruling.text)),)
        return steps
    action = cast(Action, ruling.action or (old.action if old else "attack"))
    step = replace(old, fault=None, voided=False, entered=()) if old else Step(action)
    targets = (ruling.target,) if ruling.target else step.targets
    fault = Fault("missing_target") if action in _NEED_A_TARGET and not targets else None
    return (replace(step, action=action, targets=targets, fault=fault),)


def _entered(steps: tuple[Step, ...], ruling: Enter, orders: Orders) -> tuple[Step, ...]:
    """An outcome for a step that the turn does not have is a further step."""
    _check_damage(ruling)
    index = ruling.step - 1 if ruling.step else _step_in_question(steps, ruling.actor, orders)
    if index is None or index >= len(steps):
        return (*steps, Step("special", entered=(ruling,)))
    step = steps[index]
    kept = [other for other in step.entered if ruling.target and other.target not in (None, ruling.target)]
    step = replace(step, entered=(*kept, ruling), voided=False, fault=None)
    return (*steps[:index], step, *steps[index + 1 :])


def _step_in_question(steps: Sequence[Step], actor: str, orders: Orders) -> int | None:
    speaker = orders.speaker(actor)

    def urgency(index: int) -> tuple[bool, bool]:
        step = steps[index]
        peers = any(speaker.fighters[name].npc == speaker.actor.npc for name in step.targets)
        asked = step.action in FOR_THE_GM or peers or (speaker.actor.npc and step.by_reaction)
        return asked, not step.entered

    open_steps = (index for index, step in enumerate(steps) if step.action in CHECKED | FOR_THE_GM)
    return max(open_steps, key=urgency, default=None)


def _check_damage(ruling: Enter) -> None:
    if ruling.damage is None:
        return
    text = str(ruling.damage).strip()
    dice = parse_dice(text)
    if not (dice.count <= MOST_DAMAGE_DICE if dice else text.isdecimal() and len(text) < 10):
        raise BadInputError("invalid.entered_damage", place="rulings", value=text[:60], name=ruling.actor)
