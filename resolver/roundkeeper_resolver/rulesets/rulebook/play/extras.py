"""An action that its own outcome earns once more, such as a bonus attack (S8)."""

from collections.abc import Iterator

from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rulings import Declare, Draw, Ruling, Void
from roundkeeper_resolver.rulesets.findings import excerpt, flag
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Action
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.formulas.values import Rolled
from roundkeeper_resolver.rulesets.rulebook.play.faults import Inspector, declares
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move
from roundkeeper_resolver.rulesets.rulebook.play.strict import bad_rolls, wording_of

MOST_EXTRAS = 200


def shows_a_face_for_it(action: Action, end: Scope) -> bool:
    roll = end.last_roll[0] if end.last_roll else None
    return action.again is not None and isinstance(roll, Rolled) and sum(roll.faces) in action.again.faces


def is_earned(action: Action, end: Scope) -> bool:
    """Raises FormulaError."""
    again = action.again
    if again is None or end.number >= MOST_EXTRAS or (again.faces and not shows_a_face_for_it(action, end)):
        return False
    return bool(end.value(again.when.tree))


def admitted(move: Move, earning: Move, inspector: Inspector, *, draws: bool) -> bool:
    """Whether the earned move is made. One that is neither made nor waived is awaited."""
    part, turn = move.part, move.turn
    if part.voided or (move.said.action == PASS and (part.ruled or not part.roll)):
        if part.roll:
            move.declare(accepted=False, result="void")
        return False
    needs_a_roll = move.rules.repeated is not None and bool(move.rules.needs.first[move.rules.repeated.name])
    if move.step is None or (needs_a_roll and not (part.roll or part.success is not None or draws)):
        if turn.draw in (None, "roll"):
            _await(move, earning, inspector, draws=draws)
        return False
    move.report.findings += inspector.afterthoughts(move)
    if fault := inspector.fault(move):
        move.reject(fault)
    return fault is None


def changed_knowing(move: Move) -> Iterator[Finding]:
    """Nothing locks a declaration where dice are drawn, and one who is asked for a further target knows their die."""
    before, step = move.part.replaced, move.said
    if before and move.rules.scene.file.dice == "roundkeeper":
        yield flag(
            f"changed_with_{wording_of(move)}",
            move.actor,
            step.source.post,
            key=move.rules.gist(step),
            evidence=step.source.text,
            fixes=[Declare(actor=move.actor, post=move.post, action=move.rules.default, target=before.target)],
            secret=True,
            before=excerpt(before.source.text),
        )


def _await(move: Move, earning: Move, inspector: Inspector, *, draws: bool) -> None:
    roll, rules = earning.part.roll, move.rules
    fixes: list[Ruling] = [Draw(actor=move.actor)] if move.said.target else []
    if draws:
        fixes += declares(move, inspector.suggester.suggest(move.actor, rules.repeated))
    bad = next(reversed(bad_rolls(earning, after=roll)), None) if roll else None
    dice = rules.dice_for(earning.said.action)
    move.report.findings.append(
        flag(
            f"{wording_of(move)}_pending",
            move.actor,
            roll.source.post if roll else earning.said.source.post,
            key=move.number,
            fixes=[*fixes, Void(**move.ruling)],
            secret=True,
            drawn=draws,
            misthrown=bad and bad.roll.dice,
            needed=dice and str(dice),
        )
    )
    move.report.awaited_extra = move.number
    move.report.owes_extra = not (rules.scene.fighters[move.actor].absent or rules.is_npc(move.actor))
