"""What a simulated fighter declares under a rulebook: a random action that can harm, at a random enemy."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from roundkeeper_resolver.odds.harm import repertoire_of
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Action
from roundkeeper_resolver.rulesets.rulebook.debts import OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, number
from roundkeeper_resolver.rulesets.rulebook.play.conditions import bounds_of, unpaid
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.turns import is_aimed
from roundkeeper_resolver.turns.turn import Declared, Part, Source, Turn

MOST_STEPS = 30


class _TrialOverError(Exception):
    pass


class BookPolicy:
    def __init__(self, game: Round, chance: Random) -> None:
        self._game, self._state, self._chance = game, game.state, chance
        self.repertoire = repertoire_of(game.book)
        self._enemies: dict[str, list[str]] = {}  # by team, as of `_seen_at`
        self._seen_at = 0

    def turn(self, name: str) -> Turn:
        if not self._state.stands(name):
            return Turn(name)
        steps = self._steps(name) or [Declared(PASS, source=Source(post=name))]
        return _ReadyTurn(name, tuple(steps), self)

    def enemies(self, name: str) -> list[str]:
        state = self._state
        if self._seen_at != state.checkpoint():
            self._enemies, self._seen_at = {}, state.checkpoint()
        if (team := state.team(name)) not in self._enemies:
            self._enemies[team] = [each for each in state.names if state.team(each) != team and state.stands(each)]
        return self._enemies[team]

    def step(self, name: str, actions: Sequence[Action], spent: dict[str, int]) -> Declared | None:
        """One of the actions that the fighter can use now. Its cost is added to `spent`."""
        for action in actions if len(actions) < 2 else self._chance.sample(actions, len(actions)):
            if step := self._declared(name, action, self.enemies(name), spent):
                return step
        return None

    def extra(self, turn: Turn) -> Declared:
        """An action that was earned again goes to an enemy whom this turn has spared, or else to any who stands."""
        action, name = self._game.rules.repeated, turn.actor
        struck = {target for part in turn.parts.values() for step in part.steps for target in step.targets}
        enemies = self.enemies(name)
        spared = [each for each in enemies if each not in struck]
        return (action and self._declared(name, action, spared or enemies, {})) or Declared(PASS)

    def is_stopped(self, name: str, action: str, targets: Sequence[str]) -> bool:
        """A trigger is sure to stop the action as it begins, as when a gun is empty."""
        if not self.repertoire.stoppers:
            return False
        performer, drawn, stops = self._game.performer, self._dice_drawn(), False
        cause = Scope(self._state, name, next(iter(targets), None), targets, action=action)
        with suppress(_TrialOverError, FormulaError, OwedError), performer.whole(Attempt(name, "trial")):
            stops = performer.stops("action_start", name, cause)
            raise _TrialOverError
        return stops and self._dice_drawn() == drawn

    def _steps(self, name: str) -> list[Declared]:
        game, kinds = self._game, (self.repertoire.harmful, self.repertoire.preparing, self.repertoire.hostile)
        if game.book.has_one_action or not game.rules.several_steps:
            return next(([step] for kind in kinds if (step := self.step(name, kind, {}))), [])
        left, steps, spent = self._actions_of(name), list[Declared](), dict[str, int]()
        once = set[str]()  # a free action is not repeated, nor a preparation
        while len(steps) < MOST_STEPS:
            fitting = ([each for each in kind if each.takes <= left and each.name not in once] for kind in kinds)
            if not (step := next(filter(None, (self.step(name, kind, spent) for kind in fitting)), None)):
                break
            action = game.book.action_named[step.action or ""]
            once |= set() if action.takes and action in self.repertoire.harmful else {action.name}
            left -= action.takes
            steps.append(step)
        return steps

    def _actions_of(self, name: str) -> int:
        formula = self._game.book.actions
        self._state.begin_counting_terms()
        with suppress(FormulaError):
            return max(number(Scope(self._state, name).value(formula.tree)), 0) if formula else 1
        return 1

    def _declared(self, name: str, action: Action, enemies: list[str], spent: dict[str, int]) -> Declared | None:
        is_hostile = action.target in ("enemy", "anyone")
        targets = enemies if is_hostile else self._friends(name, action)
        if action.target and not targets:
            return None
        step = Declared(action.name, source=Source(post=name))
        if action.only_if or action.cost or action.choice:
            self._state.begin_counting_terms()
            try:
                step, targets, prices = self._within_means(name, action, step, targets, spent)
            except FormulaError:  # it is left to fail in play, where that is counted
                prices = spent
            if prices is None:
                return None
        else:
            prices = spent
        if is_aimed(action):
            most = min(int(action.targets), len(targets))
            chosen = self._chance.sample(targets, most) if most > 1 else [self._chance.choice(targets)]
            step = replace(step, targets=tuple(chosen))
        if self.is_stopped(name, action.name, step.targets):
            return None
        spent |= prices
        return step

    def _friends(self, name: str, action: Action) -> list[str]:
        state = self._state
        if action.target != "ally":
            return [name] if action.target else []
        return [each for each in state.names if each != name and each not in self.enemies(name) and state.stands(each)]

    def _within_means(
        self, name: str, action: Action, step: Declared, targets: list[str], spent: dict[str, int]
    ) -> tuple[Declared, list[str], dict[str, int] | None]:
        """The step with its amounts, the targets that it is allowed, and the turn's costs; None if it cannot be used.

        An amount is the usual one, or else the least.
        """
        scope = Scope(self._state, name, next(iter(targets), None), targets, action=action.name)
        for choice in (each for each in action.choice if each.amount):
            least, most = bounds_of(choice, scope)
            amount = 1 if choice.default is None else choice.default
            amount = amount if most is None else min(amount, most)
            scope.choices[choice.name] = amount = amount if least is None else max(amount, least)
            if (most is not None and amount > most) or (amount < 1 and choice.default != amount):
                return step, [], None
        if condition := action.only_if:
            allowed = [each for each in targets or [""] if scope.branch(target=each or None).value(condition.tree)]
            if not allowed or (action.targets == "all" and len(allowed) < len(targets)):
                return step, [], None
            targets = list(filter(None, allowed))
        prices = dict(spent)
        return replace(step, amounts=scope.choices), targets, None if unpaid(action, scope, prices) else prices

    def _dice_drawn(self) -> int:
        return sum(supply.drawn.total() for supply in self._game.supplies.values())


class _ReadyTurn(Turn):
    """An extra step is chosen only once it has been earned."""

    def __init__(self, actor: str, steps: tuple[Declared, ...], policy: BookPolicy) -> None:
        super().__init__(actor, {1: Part(steps)})
        self._policy = policy

    def part(self, number: int = 1) -> Part:
        if number not in self.parts:
            self.parts[number] = Part((self._policy.extra(self),))
        return self.parts[number]
