"""Which moves of a turn stand, as far as their words and the rulings on them tell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from roundkeeper_resolver.reading.steps import Fault
from roundkeeper_resolver.records.rulings import Void
from roundkeeper_resolver.rulesets.rulebook.book import PASS
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.formulas.values import number
from roundkeeper_resolver.rulesets.rulebook.play import strict
from roundkeeper_resolver.rulesets.rulebook.play.dropped import without_dropped
from roundkeeper_resolver.rulesets.rulebook.play.faults import Inspector
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.play.targets import natural_targets, with_stand_in
from roundkeeper_resolver.rulesets.rulebook.turns import is_aimed
from roundkeeper_resolver.turns.turn import Declared


class Admission:
    def __init__(self, game: Round, inspector: Inspector) -> None:
        self._game, self._state, self._book, self._scene = game, game.state, game.book, game.scene
        self._inspector = inspector

    def admitted(self, moves: Sequence[Move]) -> list[Move]:
        """Those of one turn whose words stand. A standing fighter with none is awaited."""
        fighter, report = self._scene.fighters[moves[0].actor], moves[0].report
        supply = self._game.supplies[fighter.name]
        supply.own = without_dropped(supply.own, moves)
        moves = list(self._within_the_turn([with_stand_in(move, self._state) for move in moves]))
        if not fighter.out and not (moves[0].voided or (moves[0].settled and moves[0].step is None)):
            report.findings += self._inspector.afterthoughts(replace(moves[0], number=1))
        kept = [admitted for move in moves if (admitted := self._admitted(move))]
        is_excused = any(move.voided or move.settled or self._is_waived(move) for move in moves)
        report.undeclared = not (kept or is_excused or fighter.out or fighter.absent)
        if moves[0].step is None and not (kept or is_excused or fighter.out) and self._book.silent:
            return self._silent(moves[0])
        return kept

    def _within_the_turn(self, moves: list[Move]) -> Iterator[Move]:
        """D4: where a turn has one action, a second is a fault of the whole turn."""
        live = [move for move in moves if not move.voided]
        if self._book.has_one_action and len(live) > 1:
            names = tuple(dict.fromkeys(name for move in live for name in move.said.targets))
            whole = replace(live[0].turn, parts={1: replace(live[0].part, steps=(live[0].said,))})
            yield replace(live[0], turn=whole, step=replace(live[0].said, fault=Fault("multiple_actions", names)))
            return
        left = 1
        with self._game.guarded(moves[0].actor):
            formula = self._book.actions
            left = number(Scope(self._state, moves[0].actor).value(formula.tree)) if formula else 1
        allowed = left
        for move in moves:
            if self._book.has_one_action or move.voided or not move.action or move.said.fault:
                yield move
            elif move.action.takes > max(left, 0):
                move.reject(self._inspector.found("too_many_actions", move, [Void(**move.ruling)], allowed=allowed))
                untold = replace(move.report, declarations=[])
                yield replace(move, step=replace(move.said, voided=True), report=untold)
            else:
                left -= move.action.takes
                yield move

    def _admitted(self, move: Move) -> Move | None:
        fighter, is_strict = self._scene.fighters[move.actor], strict.takes_one_roll(move)
        move.report.unrolled |= is_strict and not move.part.roll
        if move.voided or self._is_waived(move):
            move.declare(accepted=False, result="void")
            return None
        if fighter.absent and not fighter.out and move.step is None:
            return None if self._book.silent else replace(move, step=Declared(PASS))
        fault = self._inspector.fault(move)
        needs_no_roll = move.turn.draw == "fail" or self._target_withdraws(move)
        if not fault and is_strict and not (self._has_a_die(move) or needs_no_roll):
            fault = strict.unrolled(move)
        if move.settled and (fault or move.step is None):
            move.report.findings[:] = [each for each in move.report.findings if each.code != "changed_after_roll"]
            return None
        if fault and move.step is None and self._book.silent:
            move.report.findings.append(fault)
        elif fault:
            move.reject(fault)
        elif move.step:
            move.report.findings += strict.odd_rolls(move)
            return move
        return None

    def _silent(self, move: Move) -> list[Move]:
        action = self._book.action_named[self._book.silent]
        targets = list(natural_targets(action, move.actor, self._state))[:1] if is_aimed(action) else []
        if is_aimed(action) and not targets:
            return []
        self._game.supplies[move.actor].draws_own = True
        return [replace(move, step=Declared(action.name, tuple(targets)))]

    def _target_withdraws(self, move: Move) -> bool:
        """Before anyone acts, and with no fallback to take their place, so the move will be wasted."""
        if not (move.step and move.step.targets and move.action and move.action.target != "fallen"):
            return False
        gone = {name for name, ruling in self._scene.withdrawals.items() if ruling.when == "start"}
        left = {*move.step.targets, *filter(self._state.stands, move.step.fallbacks)} - gone
        return not (left or self._book.by_posts)

    def _has_a_die(self, move: Move) -> bool:
        return move.part.roll is not None or move.success is not None or self._game.supplies[move.actor].draws

    def _is_waived(self, move: Move) -> bool:
        return strict.takes_one_roll(move) and move.turn.draw == "waive" and not self._has_a_die(move)
