"""The parts of one step: its effects, its roll, and the choice of its outcome."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from roundkeeper_resolver.rulesets.rulebook.book import Action, Outcome, Step
from roundkeeper_resolver.rulesets.rulebook.debts import Debt, OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt, DiceSource, roller_of, title_of
from roundkeeper_resolver.rulesets.rulebook.effects.changes import Changer
from roundkeeper_resolver.rulesets.rulebook.effects.needs import looks_at_faces
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope, Worked
from roundkeeper_resolver.rulesets.rulebook.effects.shown import is_written_out, shown_roll, without_number
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Supply
from roundkeeper_resolver.rulesets.rulebook.effects.teller import Teller
from roundkeeper_resolver.rulesets.rulebook.effects.telling import only_for_telling
from roundkeeper_resolver.rulesets.rulebook.formulas.evaluation import debts_of
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Effect
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Rolled, Value
from roundkeeper_resolver.rulesets.rulebook.names import names_of


class StepParts:
    def __init__(self, teller: Teller, changer: Changer, supplies: Mapping[str, Supply], state: State) -> None:
        self._teller, self._changer, self._supplies, self._book = teller, changer, supplies, state.book
        self._left_out = only_for_telling(state.book) if state.quiet else frozenset()

    @property
    def _attempt(self) -> Attempt:
        return self._teller.attempt

    def apply(self, effects: Sequence[Effect], step: Step, scope: Scope, *, for_the_roll: bool = False) -> None:
        if self._left_out and self._left_out.issuperset(effects):
            return
        traced, scope.dice = self._teller.traces(step), self.dice(step, scope, for_effects=not for_the_roll)
        for effect in effects:
            if effect in self._left_out:
                continue
            try:
                worked = scope.work_out(effect.tree)
                if worked.basis and worked.basis & Basis.NO_ROLL and not self._sets_a_variable(effect):
                    raise OwedError(*self._attempt.unrolled)
                for each in self._changer.apply(effect, worked, scope, traced=traced):
                    self._teller.trace(step, scope, each)
            except FormulaError as error:
                error.formula = error.formula or effect.text
                raise

    def can_be_ruled(self, step: Step) -> bool:
        return any(_ruled_outcome(each, self._attempt.success) for each in self._book.steps_from(step))

    def sure_debts(self, action: Action, scope: Scope) -> Iterator[Debt]:
        """The targets' rolls that will be needed whatever the action's own shows."""
        steps = (self._book.step_named[name] for name in action.then)
        for step in (step for step in steps if step.by == "target"):
            for target in scope.targets:
                try:
                    self.roll(step, scope.branch(target=target))
                except OwedError as owed:
                    yield from owed.debts
                except FormulaError:  # it needs what the action's own roll would have set
                    return

    def roll(self, step: Step, scope: Scope) -> Worked | None:
        try:
            if step.before_roll:
                self._prepare(step, scope)
            if step.roll is None:
                return None
            scope.dice = self.dice(step, scope, for_effects=False)
            worked = scope.work_out(step.roll.tree, step.roll.text)
        except OwedError as owed:
            self._do_without(step, scope, owed)
            return None
        scope.last_roll = worked.value, worked.basis
        if self._teller.traces(step):
            self._teller.trace_roll(step, scope, worked)
        return worked

    def _prepare(self, step: Step, scope: Scope) -> None:
        """Plays `before_roll`. If a die is lacking, so are all the others that the roll is sure to need."""
        debts: list[Debt] = []
        for effect in step.before_roll:
            if debts and not self._sets_a_variable(effect):
                raise OwedError(*debts)
            try:
                self.apply([effect], step, scope, for_the_roll=True)
            except OwedError as owed:
                debts += owed.debts
                scope.variables.pop(effect.subject.key, None)
            except FormulaError:  # it may need what a lacking die would have set
                if not debts:
                    raise
        if debts and step.roll:
            scope.dice = self.dice(step, scope, for_effects=False)
            debts += debts_of(scope.compiled(step.roll.tree), scope)
        if debts:
            raise OwedError(*debts)

    def _sets_a_variable(self, effect: Effect) -> bool:
        return not effect.subject.owner and effect.subject.key not in names_of(self._book).meanings

    def _do_without(self, step: Step, scope: Scope, owed: OwedError) -> None:
        """A ruling can stand in for a roll, if the rulebook says which outcome it comes to."""
        attempt, settled = self._attempt, self._supplies[owed.debts[0].fighter].settled
        answers = step.by == "target" or scope.action in self._book.answers
        if attempt.success is None and (settled == "fail" or (settled == "waive" and answers)):
            attempt.success = (settled == "waive") != (step.by == "target")
        wanted = attempt.success
        if not self.can_be_ruled(step):
            raise owed
        attempt.unrolled += owed.debts
        scope.last_roll = 0, Basis.NO_ROLL if wanted else Basis.NOTHING

    def outcome(self, step: Step, scope: Scope) -> Outcome:
        """Of a step that has any."""
        attempt = self._teller.attempt
        if attempt.success is not None and (outcome := _ruled_outcome(step, attempt.success)):
            attempt.success, scope.ruled, scope.result = None, True, outcome.name or scope.result
            attempt.settled &= attempt.is_worded  # a bare «успех» answers no question that comes after it
            return outcome
        holds: Value = False
        tried, scope.dice = None, self.dice(step, scope, for_effects=True)
        for outcome in step.outcome:
            if outcome.when:
                tried = outcome.when
                if not (holds := scope.value(tried.tree, tried.text)):
                    continue
            scope.result = outcome.name or scope.result
            if tried and self._teller.traces(step):
                self._teller.trace_choice(step, scope, outcome, Worked(tried.tree, holds, scope.basis, scope.values))
            return outcome
        raise FormulaError("no_outcome", name=step.label)

    def dice(self, step: Step, scope: Scope, *, for_effects: bool) -> DiceSource:
        return partial(self._take, step, scope, for_effects)

    def _take(self, step: Step, scope: Scope, for_effects: bool, count: int, sides: int, is_secret: bool) -> Rolled:
        rolled = self._teller.attempt.take(self._supplies, step, scope, for_effects, count, sides, is_secret)
        if scope.state.options.get("show_dice") and (count or is_secret):
            self._show(step, scope, count, rolled, is_secret=is_secret, for_effects=for_effects)
        return rolled

    def _show(
        self, step: Step, scope: Scope, count: int, rolled: Rolled, *, is_secret: bool, for_effects: bool
    ) -> None:
        roller = roller_of(step, scope, for_effects=for_effects)
        against = next((name for name in (scope.me, self._attempt.doer) if name and name != roller), None)
        roll = shown_roll(roller, title_of(step), count, rolled, against)
        if is_secret and not is_written_out(step, count, rolled.sides):
            supply = self._supplies[roller]
            dice = [] if scope.state.read(roller, "npc") else supply.for_answers() if against else supply.own
            posted = [die for die in dice if die.sides == rolled.sides]
            roll = without_number(roll, posted, is_summed=for_effects or not looks_at_faces(step))
        self._teller.story.rolls.append(roll)


def _ruled_outcome(step: Step, success: bool | None) -> Outcome | None:
    """A success of the target's roll is a failure of the action."""
    wanted = success != (step.by == "target")
    return next((each for each in step.outcome if success is not None and each.success == wanted), None)
