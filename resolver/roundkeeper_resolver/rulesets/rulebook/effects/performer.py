"""Plays an action's steps and the triggers that they set off. An action happens whole or not at all."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from roundkeeper_resolver.rulesets.rulebook.book import STOPPABLE, Action, Moment, Result, Step, Trigger
from roundkeeper_resolver.rulesets.rulebook.debts import Debt, OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.changes import Changer, Happening
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope, Worked, no_dice
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.effects.steps import StepParts
from roundkeeper_resolver.rulesets.rulebook.effects.story import Story
from roundkeeper_resolver.rulesets.rulebook.effects.supply import Supply
from roundkeeper_resolver.rulesets.rulebook.effects.teller import Teller
from roundkeeper_resolver.rulesets.rulebook.effects.whole import Whole
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Effect
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError
from roundkeeper_resolver.rulesets.rulebook.names import names_of

DEEPEST_CHAIN = 20
_TERMS_A_STEP = 50
_BOUNDS = Step(name="bounds")


class _StoppedError(Exception):
    """A trigger has said `stop`."""


class Performer:
    def __init__(self, state: State, story: Story, supplies: Mapping[str, Supply]) -> None:
        self.state, self.story = state, story
        self._book, self._changer = state.book, Changer(state)
        self.turn_order: Sequence[str] = state.names
        self._teller = Teller(story, Attempt("", ""))
        self._parts = StepParts(self._teller, self._changer, supplies, state)
        self._triggers = state.book.triggers_on

    def whole(self, attempt: Attempt) -> Whole:
        return Whole(attempt, self.state, self._teller, self._changer)

    def perform(self, action: Action, scope: Scope) -> list[Scope]:
        """The roll is made once, and all else for each target. Returns how it ended for each."""
        attempt, changer = self._teller.attempt, self._changer
        if action.cost or action.choice:
            self._parts.apply(costs_of(action, scope), action, scope)
        if changer.happenings:
            changer.happenings = [each for each in changer.happenings if each.moment != "hurt"]
        if not self._begins(action, scope):
            self._react(scope, tell=True)
            return []
        try:
            attempt.roll = self._parts.roll(action, scope) if action.by != "target" else None
        except OwedError as owed:
            raise OwedError(*owed.debts, *self._parts.sure_debts(action, scope)) from None
        if len(scope.targets) == 1:
            scope.target = scope.targets[0]
        ends = [scope] if len(scope.targets) < 2 else [scope.branch(target=target) for target in scope.targets]
        debts: list[Debt] = []
        success = attempt.success
        for end in ends:
            attempt.success = success
            try:
                self._follow(action, end, self._parts.roll(action, end) if action.by == "target" else attempt.roll)
            except OwedError as owed:
                debts += owed.debts
        if debts:
            raise OwedError(*debts)
        for end in ends if "action_done" in self._triggers else ():
            self.fire("action_done", end.target or end.me, end)
        return ends

    def fire(self, moment: Moment, fighter: str, cause: Scope | None = None, field: str = "") -> str:
        """Plays the triggers for what happens to this fighter. Returns the target, which one of them may change."""
        for place, trigger in self._triggers.get(moment, ()):
            if trigger.field and self._field_named(trigger.field) != field:
                continue
            if trigger.actions and not (cause and cause.action in trigger.actions):
                continue
            for holder in self.turn_order if trigger.who == "anyone" else [fighter]:
                scope = cause.branch(me=holder) if cause else Scope(self.state, holder)
                scope.target, scope.source = fighter, cause.me if cause else None
                self._trigger(place, trigger, scope)
                if moment == "targeted" and scope.target and scope.target != fighter:
                    return scope.target
        return fighter

    def stops(self, moment: Moment, fighter: str, cause: Scope | None = None) -> bool:
        """Plays the triggers for a moment that one of them can stop."""
        try:
            self.fire(moment, fighter, cause)
        except _StoppedError:
            return True
        return False

    def reached(self, target: str, cause: Scope) -> str | None:
        """Plays the triggers on `targeted`, which may turn the action to another, or stop it."""
        with suppress(_StoppedError):
            return self.fire("targeted", target, cause)
        return None

    def settle_all_at_once(self) -> None:
        """Once all who act together have acted: bounds, who is out, and what that sets off."""
        changer = self._changer
        unsettled, changer.unsettled = changer.unsettled, {}
        changer.happenings, changer.falls_to_come = changer.falls_to_come + changer.happenings, []
        for name, source in unsettled.items():
            for each in changer.settle(name, source):
                self._teller.trace(_BOUNDS, Scope(self.state, name), each)
        self._react(None, tell=False)

    def react_to(self, name: str, happenings: Sequence[Happening], cause: Scope) -> None:
        """Rules in Python have changed this fighter: bounds, whether they are out, and what that sets off."""
        self._changer.happenings += happenings
        self._changer.settle(name, cause.me)
        self._react(cause, tell=True)

    def _field_named(self, word: str) -> str:
        meaning = names_of(self._book).meaning(word)
        return meaning.name if meaning else word

    def _begins(self, action: Action, scope: Scope) -> bool:
        """A trigger can stop the action, or turn it from a target. So can a failure that no outcome stands for."""
        if self._teller.attempt.success is False and not self._parts.can_be_ruled(action):
            return False
        if "action_start" not in self._triggers and "targeted" not in self._triggers:
            return True
        if self.stops("action_start", scope.me, scope):
            return False
        named = scope.targets
        turned = [reached for name in named if (reached := self.reached(name, scope))]
        scope.targets, scope.target = list(dict.fromkeys(turned)), next(iter(turned), None)
        return bool(turned or not named)

    def _trigger(self, place: int, trigger: Trigger, scope: Scope) -> None:
        """A trigger does not set itself off: there is no counter-attack to a counter-attack."""
        attempt, is_own = self._teller.attempt, trigger.on == "out" and scope.me == scope.target
        if (place, scope.me if trigger.on == "out" else "") in attempt.running:
            return
        if not (is_own or trigger.even_if_out or self.state.stands(scope.me)):
            return
        before, is_secret = self.story.checkpoint(), False
        if trigger.when:
            scope.dice = self._parts.dice(trigger, scope, for_effects=True)
            holds = scope.value(trigger.when.tree, trigger.when.text)
            scope.dice, is_secret = no_dice, bool(scope.basis and scope.basis & Basis.SECRET)
            if not holds:
                if is_secret:
                    self.story.hide_if_untold(before)
                return
        attempt.running.append((place, scope.me if trigger.on == "out" else ""))
        success, attempt.success = attempt.success, None
        outer, attempt.stopped = attempt.stopped, False
        self._step(trigger, scope)
        if is_secret:
            self.story.hide_if_untold(before)
        stopped, attempt.stopped, attempt.success = attempt.stopped, outer, success
        attempt.running.pop()
        if stopped and trigger.on in STOPPABLE:
            raise _StoppedError

    def _step(self, step: Step, scope: Scope) -> None:
        attempt, last_roll = self._teller.attempt, scope.last_roll
        attempt.depth += 1
        self.state.spend(_TERMS_A_STEP)
        try:
            if attempt.depth > DEEPEST_CHAIN:
                raise FormulaError("endless_chain", limit=DEEPEST_CHAIN, name=step.label)
            self._follow(step, scope, self._parts.roll(step, scope))
        finally:
            attempt.depth -= 1
        scope.last_roll = last_roll

    def _follow(self, step: Step, scope: Scope, roll: Worked | None) -> None:
        self._happen(step, step, scope)
        if outcome := self._parts.outcome(step, scope) if step.outcome else None:
            self._happen(outcome, step, scope)
        if self._changer.happenings:
            self._react(scope, tell=True)
        for result in (outcome, step) if outcome else (step,):
            if not self.story.quiet:
                self._teller.report(result, scope, roll)
            for name in result.then:
                self._step(self._book.step_named[name], scope)

    def _happen(self, result: Result, step: Step, scope: Scope) -> None:
        if result.do:
            self._parts.apply(result.do, step, scope)
        scope.dice = no_dice
        if result.say or result.warn or result.ask:
            self._teller.say(result, step, scope)
        if result.stop:
            self._teller.attempt.stopped = True

    def _react(self, cause: Scope | None, *, tell: bool) -> None:
        due, self._changer.happenings = self._changer.happenings, []
        for each in due:
            if tell and each.moment == "out" and not self.state.latest(each.fighter, "withdrew"):
                self.story.tell("falls", each.fighter)
        for each in due:
            if each.moment in self._triggers:
                scope = cause.branch() if cause else Scope(self.state, each.source or each.fighter)
                scope.loss = each.loss
                self.fire(each.moment, each.fighter, scope, each.field)


def costs_of(action: Action, scope: Scope) -> list[Effect]:
    return [*action.cost, *(effect for each in action.choice if scope.choices.get(each.name) for effect in each.cost)]
