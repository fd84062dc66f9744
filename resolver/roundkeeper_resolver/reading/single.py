"""For rules that allow one action a turn: what a reading comes to."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from roundkeeper_resolver.reading.steps import OTHER, Fault, FaultCode, Step
from roundkeeper_resolver.reading.vocabulary import Vocabulary


def one_action(steps: Sequence[Step], vocabulary: Vocabulary, *, most_targets: int = 1) -> Step | None:
    """A deed that the rules lack is only colour beside one that they have, unless it may be a second blow (D2, D4)."""
    firm = [step for step in steps if not step.conditional]
    if any(not step.in_passing and step.action != OTHER for step in firm):
        firm = [step for step in firm if not step.in_passing]
    known = [step for step in firm if step.action not in (None, OTHER)] or [step for step in firm if not step.action]
    if not known:
        iffy = [step for step in steps if step.conditional and step.action != OTHER]
        return _faulty("conflicting_declaration", iffy) if iffy else next(iter(steps), None)
    aimed = {step.action for step in known if step.targets or step.fault}
    known = [step for step in known if step.targets or step.fault or step.action not in aimed]
    main = known[0]
    if rivals := [step for step in steps if step.conditional and step.action != OTHER and not _is_same(step, main)]:
        return _faulty("conflicting_declaration", [main, *rivals])
    violent = [action.name for action in vocabulary.actions.values() if action.violent]
    blows = [step for step in firm if step.action == OTHER and _may_be_a_second_blow(step, main, violent)]
    named = [step for step in firm if not step.action and step.targets and step.targets != main.targets]
    if more := [step for step in (*known, *named) if not _is_same(step, main)] + blows:
        return _faulty("multiple_actions", [main, *more])
    count = len(main.fault.beside) + 1 if main.fault else len(main.targets)
    return _faulty("multiple_actions", [main]) if count > most_targets else main


def _is_same(step: Step, main: Step) -> bool:
    return (step.action, step.targets, step.fault) == (main.action, main.targets, main.fault)


def _may_be_a_second_blow(other: Step, main: Step, violent: Collection[str]) -> bool:
    victims = set(other.fault.candidates if other.fault else ())
    if not victims:
        return not other.in_passing
    return main.action in (None, *violent) and bool(main.targets) and not victims <= set(main.targets)


def _faulty(code: FaultCode, steps: Sequence[Step]) -> Step:
    names = (
        name
        for step in steps
        for name in (*step.targets, *((*step.fault.beside, *step.fault.candidates) if step.fault else ()))
    )
    span = min(step.span[0] for step in steps), max(step.span[1] for step in steps)
    fault, marks = Fault(code, tuple(dict.fromkeys(names))), tuple(mark for step in steps for mark in step.marks)
    return replace(steps[0], targets=(), fault=fault, conditional=False, span=span, marks=marks)
