"""Gives one step of a turn another target, or drops it. Each is a ruling like any other."""

from roundkeeper.digests import digest
from roundkeeper.fights.drafting import redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.log import recorded
from roundkeeper.operations.aiming import Aiming
from roundkeeper.operations.decisions import add_rulings, require_unapproved
from roundkeeper.operations.refusals.trial import refused
from roundkeeper.store.decisions import RULINGS
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.problems import ProblemError
from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.records.rulings import Declare, Void

_OF_ANY_TARGET = ("cannot_afford", "wrong_amount")


def key_of(step: ReadStep) -> str:
    """Names a step for as long as it says the same, so that a stale page cannot rule on another in its place."""
    return digest(step.actor, step.turn, step.number, step.action, step.targets, step.fault, step.result == "void")


def can_drop(step: ReadStep) -> bool:
    return step.number > 0 and step.result not in ("void", "surrendered", "fled")


def retarget(fight: Fight, key: str, target: str, instead_of: str = "") -> ReadStep:
    """`instead_of` is the one to replace, of several targets. It returns the step as it was."""
    with fight.locked(), recorded(fight, RULINGS):
        step, draft = _step(fight, key)
        if not target or target in step.targets:
            raise refused("same_target", actor=step.actor, target=target)
        if all(one.name != target for one in Aiming(draft).lawful_targets(step)):
            raise refused("unlawful_target", actor=step.actor, target=target[:200])
        replaced = instead_of if instead_of in step.targets and len(step.targets) > 1 else None
        ruling = Declare(
            actor=step.actor, post=step.turn, step=step.number, action=step.action, target=target, instead_of=replaced
        )
        _require_counted(step, target, draft, add_rulings(fight, [ruling], judged=True))
        return step


def drop(fight: Fight, key: str) -> ReadStep:
    """The other steps stand, with their rolls."""
    with fight.locked(), recorded(fight, RULINGS):
        step, draft = _step(fight, key)
        turn = [one for one in draft.outcome.steps if (one.actor, one.turn) == (step.actor, step.turn) and one.number]
        number = step.number if step.number > 1 or len(turn) > 1 else None
        add_rulings(fight, [Void(actor=step.actor, post=step.turn, step=number)], judged=True)
        return step


def _step(fight: Fight, key: str) -> tuple[ReadStep, Draft]:
    require_unapproved(fight)
    draft = redraft(fight)
    step = next((one for one in draft.outcome.steps if can_drop(one) and key_of(one) == key), None)
    if step is None or draft.file.round != fight.ledger.open_round().number:
        raise ProblemError("step.stale")
    return step, draft


def _require_counted(step: ReadStep, target: str, before: Draft, after: Draft) -> None:
    """Only play tells whether the rules allow this very target, as when it must be in range or be armed."""
    for finding, worded in zip(after.outcome.findings, after.result["findings"], strict=True):
        is_new = finding.severity == "error" and finding not in before.outcome.findings
        is_of_it = (finding.actor, finding.params.get("target")) == (step.actor, target)
        if is_new and is_of_it and finding.code not in _OF_ANY_TARGET:
            raise refused("target_not_counted", target=target, reason=worded["message"])
