"""Plays a move that has been admitted, and notes what came of it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import filterfalse

from roundkeeper_resolver.reading.steps import OTHER
from roundkeeper_resolver.records.outcomes import Finding
from roundkeeper_resolver.records.rounds import Carried
from roundkeeper_resolver.records.rulings import Void
from roundkeeper_resolver.rulesets.findings import flag
from roundkeeper_resolver.rulesets.rulebook.book import Action
from roundkeeper_resolver.rulesets.rulebook.debts import Debt, OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope
from roundkeeper_resolver.rulesets.rulebook.effects.story import as_json
from roundkeeper_resolver.rulesets.rulebook.fitting import LOST
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Rolled
from roundkeeper_resolver.rulesets.rulebook.play import extras, strict
from roundkeeper_resolver.rulesets.rulebook.play.conditions import refusal
from roundkeeper_resolver.rulesets.rulebook.play.faults import Inspector
from roundkeeper_resolver.rulesets.rulebook.play.moves import Move
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.play.targets import natural_targets, with_stand_in
from roundkeeper_resolver.rulesets.rulebook.turns import is_aimed
from roundkeeper_resolver.turns.rolls import roll_line


class Referee:
    def __init__(self, game: Round) -> None:
        self._game, self._state, self._book, self._scene = game, game.state, game.book, game.scene
        self.inspector = Inspector(game.state, game.table.texts)

    def play(self, move: Move, variables: dict[str, tuple[int | str, Basis]] | None = None) -> bool:
        """The move, and each extra one that it earns. False if it waits for a roll or was refused."""
        action, ends = move.action, self._attempt(move, variables)
        earning = move
        while action and action.again and ends and self._earns(action, ends, earning):
            extra = with_stand_in(earning.next_extra(), self._state)
            if not extras.admitted(extra, earning, self.inspector, draws=self._game.supplies[move.actor].draws):
                earning = extra
                break
            ends, earning = self._attempt(extra), extra
        if move.turn.locked and strict.takes_one_roll(move):
            used = {die.roll for die in self._game.supplies[move.actor].own if die.used_for}
            move.report.findings += strict.surplus(earning.next_extra(), used)
        return ends is not None or earning is not move

    def scope_of(self, move: Move, action: Action) -> Scope:
        state, named = self._state, move.said.targets
        if action.target and action.targets == "all":
            named = tuple(natural_targets(action, move.actor, state))
        elif action.target == "self":
            named = (move.actor,)
        elif not action.target and action.name not in (OTHER, *self._book.answers):
            named = ()
        fits = filterfalse if action.target == "fallen" else filter
        targets = list(fits(state.stands, named) if is_aimed(action) else named)
        step = move.number if move.is_extra else 1
        return Scope(state, move.actor, targets[0] if targets else None, targets, None, action.name, step)

    def _earns(self, action: Action, ends: list[Scope], move: Move) -> bool:
        if action.again and action.again.faces and len(ends) == 1 and not extras.shows_a_face_for_it(action, ends[0]):
            return False
        with self._game.guarded(move.actor, move):
            return self._state.stands(move.actor) and any(extras.is_earned(action, end) for end in ends)
        return False

    def _attempt(self, move: Move, variables: dict[str, tuple[int | str, Basis]] | None = None) -> list[Scope] | None:
        """How it ended for each target. None if it has to be mended."""
        move = with_stand_in(move, self._state)
        action = move.action
        assert action is not None
        scope = self.scope_of(move, action)
        scope.variables.update(variables or ())
        if not scope.targets and is_aimed(action):
            self._waste(move)
            return []
        attempt = self.attempt_of(move, action)
        try:
            with self._game.performer.whole(attempt):
                if fault := refusal(move, action, scope, self.inspector):
                    self._refuse(move, fault)
                    return None
                ends = self._game.performer.perform(action, scope)
        except OwedError as owed:
            return self._owe(move, owed.debts)
        except FormulaError as error:
            move.declare(accepted=False)
            move.report.findings.append(self._game.failure(error, move.actor, move))
            return []
        self._conclude(move, action, attempt, ends)
        return ends

    def attempt_of(self, move: Move, action: Action) -> Attempt:
        post = move.part.roll.source.post if move.part.roll and move.rules.dice_for(action.name) else None
        attempt = Attempt(move.actor, f"{action.name}/{move.key}", post or move.said.source.post, move.place)
        attempt.success = move.success
        if move.settled:
            attempt.settled = True
            attempt.is_worded = move.turn.settled or any(each.text or each.fields for each in move.said.entered)
        if not self._state.quiet and strict.takes_one_roll(move):
            attempt.main_dice = self._one_roll(move, action, attempt)
        return attempt

    def _one_roll(self, move: Move, action: Action, attempt: Attempt) -> Callable[[int, int, bool], Rolled]:
        def dice(count: int, sides: int, _: bool) -> Rolled:
            supply, roll = self._game.supplies[move.actor], move.part.roll
            for die in supply.own:
                die.used_for = "own" if die.roll is roll else die.used_for
            if roll:
                return Rolled(roll.faces, sides)
            if supply.draws and move.success is None:
                return Rolled(supply.draw(attempt.key, count, sides), sides, drawn=True)
            raise OwedError(Debt(move.actor, f"{count}d{sides}", action.label, more=False))

        return dice

    def _waste(self, move: Move) -> None:
        targets, source = list(move.said.targets), move.said.source
        move.declare(accepted=True, result="wasted")
        if self._state.quiet:
            return
        found = partial(flag, evidence=source.text, field=source.field, span=source.span, secret=True)
        move.report.findings.append(found("target_fell", move.actor, source.post, key=move.number, targets=targets))
        self._game.story.tell("wasted", move.actor, targets=targets)

    def _refuse(self, move: Move, fault: Finding) -> None:
        if move.settled or self._game.supplies[move.actor].draws_own:
            return
        move.report.findings[:] = [each for each in move.report.findings if not each.params.get("needless")]
        move.reject(fault)
        if fault.params.get("is_secret"):  # its kind would tell what the fighter is short of
            move.report.rejected[-1] = move.report.rejected[-1].model_copy(update={"code": "not_allowed"})
        is_first = not any(each.accepted and each.action not in self._book.answers for each in move.report.declarations)
        move.report.undeclared |= is_first and not self._scene.fighters[move.actor].absent

    def _owe(self, move: Move, debts: Sequence[Debt]) -> list[Scope] | None:
        owed = [debt for debt in debts if self._game.supplies[debt.fighter].settled is None]
        if not owed or (move.settled and move.success is None):
            move.report.unrolled = True
            move.declare(accepted=False, result="void")
            return []
        is_own = any(debt.fighter == move.actor for debt in owed)
        move.report.debts += owed
        move.declare(accepted=not is_own, result="awaits_roll")
        if not is_own:
            owing = list(dict.fromkeys(each.fighter for each in owed))
            self._game.story.tell("unfinished", move.actor, owing=owing, title=move.action and move.action.label)
        return None if is_own else []

    def _tell_the_ruling(self, move: Move, action: Action) -> None:
        """A success that no outcome stands for leaves the dice to decide, and the GM must know that."""
        if (
            move.success
            and self._game.rules.needs.own[action.name]
            and any(each.outcome for each in self._book.steps_from(action))
        ):
            found = flag("success_unmarked", move.actor, move.said.source.post, key=move.number, title=action.label)
            move.report.findings.append(found)
        else:
            self._game.story.tell("ruled", move.actor, title=action.label, success=move.success)

    def _conclude(self, move: Move, action: Action, attempt: Attempt, ends: list[Scope]) -> None:
        result = "needs_ruling" if attempt.asked else ends[0].result if len(ends) == 1 else "" if ends else "no_effect"
        if action.name == OTHER:
            rolls = [roll_line(roll.roll) for roll in move.turn.rolls]
            move.declare(accepted=True, result=result or None, words=move.said.source.text, rolls=rolls)
        else:
            move.declare(accepted=True, result=result or None)
        if action.name not in self._book.answers:
            self._state.last_action[move.actor] = action.name
        if not self._state.quiet:
            self._report(move, action, attempt, ends)
        for end in ends if action.answered_by else ():
            values = {key: as_json(value) for key, (value, _) in end.variables.items() if not isinstance(value, list)}
            secret = [key for key, (_, basis) in end.variables.items() if basis & Basis.SECRET]
            if end.target:
                attack = Carried(action=action.name, target=end.target, values=values, secret=secret)
                self._game.unanswered.append((move.actor, attack))

    def _report(self, move: Move, action: Action, attempt: Attempt, ends: list[Scope]) -> None:
        """What the GM and the players are told of a move that was made."""
        move.report.unrolled |= bool(attempt.unrolled) or (attempt.roll is not None and not move.part.roll)
        if action.name == OTHER and not move.settled and not (action.roll or action.do):
            self._game.for_the_gm += filter(None, [move.said.source.post])
        if attempt.asked:
            self._game.story.tell("undecided", move.actor, title=action.label)
        if move.success is not None and attempt.success is not None:
            self._tell_the_ruling(move, action)
        for target in move.said.targets if action.target == "enemy" and not move.part.ruled else ():
            if self._state.team(target) == self._state.team(move.actor):
                move.report.findings.append(_friendly_fire(move, target))
        move.report.findings += _lost_choices(move, action)
        move.report.findings += strict.wrong_modifier(move, attempt.roll)
        if not move.is_extra and any(extras.shows_a_face_for_it(action, end) for end in ends):
            move.report.findings += extras.changed_knowing(move)


def _lost_choices(move: Move, action: Action) -> list[Finding]:
    source = move.said.source
    found = partial(flag, "choice_ignored", move.actor, source.post, evidence=source.text, field=source.field)
    lost = () if move.part.ruled or move.settled else move.said.things.get(LOST, ())
    return [
        found(key=(move.number, each), span=source.span, secret=move.is_extra, what=each, title=action.label)
        for each in lost
    ]


def _friendly_fire(move: Move, target: str) -> Finding:
    source = move.said.source
    return flag(
        "friendly_fire",
        move.actor,
        source.post,
        key=(move.number, target),
        evidence=source.text,
        field=source.field,
        span=source.span,
        fixes=[Void(**move.ruling)],
        secret=move.is_extra,
        bonus=move.is_extra,
        target=target,
    )
