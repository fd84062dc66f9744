"""A turn's steps as the GM is shown them: those that were played, and those that were only read."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from roundkeeper_resolver.records.readings import ReadStep
from roundkeeper_resolver.rulesets.rulebook.book import PASS
from roundkeeper_resolver.rulesets.rulebook.fitting import LOST
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move, Report
from roundkeeper_resolver.rulesets.rulebook.play.posted_turns import is_bare
from roundkeeper_resolver.rulesets.rulebook.turns import aim_of
from roundkeeper_resolver.turns.quotes import read_step


def read_steps(report: Report) -> list[ReadStep]:
    steps = [
        _read(one.move, accepted=one.accepted, result=one.result, extra="made" if one.move.is_extra else None)
        for one in report.declarations
    ]
    if report.declarations:
        steps += _unplayed(report, {step.number for step in steps})
    return sorted(steps, key=lambda step: (not step.number, step.number))


def _unplayed(report: Report, played: set[int]) -> Iterator[ReadStep]:
    move = report.declarations[-1].move
    if move.rules.several_steps:
        for number, step in enumerate(move.turn.part().steps, 1):
            if number not in played and not is_bare(step):
                other = replace(move, step=step, number=number)
                yield _read(other, accepted=False, result="void" if other.voided else None)
        return
    while (move := move.next_extra()).step or move.voided or move.number == report.awaited_extra:
        if move.voided:
            yield _read(move, accepted=False, result="void", extra="made")
        elif move.number == report.awaited_extra:
            yield _read(move, accepted=False, extra="awaited")
        elif not move.part.roll:
            yield _read(move, accepted=False, extra="planned", number=0)


def _read(move: Move, **known: Any) -> ReadStep:
    step, rules = move.said, move.rules
    action = rules.repeated if move.is_extra and step.action is None else rules.action_of(step)
    told = {
        "actor": move.actor,
        "action": action.name if action else step.action or PASS,
        "number": move.number,
        "turn": move.post,
        "aim": aim_of(action) if action and action.name not in rules.book.answers else None,
        "choices": sorted(step.choices - rules.wording),
        "things": {LOST: list(step.things[LOST])} if LOST in step.things else {},
    }
    if action and not action.target and not step.gist and action.name not in rules.book.answers:
        told |= {"target": None, "targets": []}
    return read_step(step, **told | known)
