"""What a simulated fighter declares under a rulebook: a random action that can harm, at a random enemy."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random

from roundkeeper_resolver.odds.harm import repertoire_of
from roundkeeper_resolver.reading.steps import MOST_STEPS
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Action
from roundkeeper_resolver.rulesets.rulebook.debts import OwedError
from roundkeeper_resolver.rulesets.rulebook.effects.attempt import Attempt
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Scope
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, number
from roundkeeper_resolver.rulesets.rulebook.play.conditions import bounds_of, unpaid
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.turns import is_aimed
from roundkeeper_resolver.turns.turn import Declared, Part, Source, Turn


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
        return _ReadyTurn(name, self._steps(name) or (_ready(name, PASS, ()),), self)

    def enemies(self, name: str) -> list[str]:
        state = self._state
        if self._seen_at != (now := state.checkpoint()):
            self._enemies, self._seen_at = {}, now
        if (team := state.team(name)) not in self._enemies:
            self._enemies[team] = [each for each in state.names if state.stands(each) and state.team(each) != team]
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
        return (action and self._declared(name, action, spared or enemies, {})) or _ready(name, PASS, ())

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

    def _steps(self, name: str) -> tuple[Declared, ...]:
        book, repertoire = self._game.book, self.repertoire
        kinds = repertoire.harmful, repertoire.preparing, repertoire.hostile
        if book.has_one_action:
            for kind in kinds:
                if step := self.step(name, kind, {}):
                    return (step,)
            return ()
        left, steps, spent = self._actions_of(name), list[Declared](), dict[str, int]()
        once = set[str]()  # a free action is not repeated, nor a preparation
        while len(steps) < (MOST_STEPS if self._game.rules.several_steps else 1):
            fitting = ([each for each in kind if each.takes <= left and each.name not in once] for kind in kinds)
            if not (step := next(filter(None, (self.step(name, kind, spent) for kind in fitting)), None)):
                break
            action = book.action_named[step.action or ""]
            once |= set() if action.takes and action in repertoire.harmful else {action.name}
            left -= action.takes
            steps.append(step)
        return tuple(steps)

    def _actions_of(self, name: str) -> int:
        formula = self._game.book.actions
        self._state.begin_counting_terms()
        with suppress(FormulaError):
            return max(number(Scope(self._state, name).value(formula.tree)), 0) if formula else 1
        return 1

    def _declared(self, name: str, action: Action, enemies: list[str], spent: dict[str, int]) -> Declared | None:
        targets = enemies if action.target in ("enemy", "anyone") else self._friends(name, action)
        if action.target and not targets:
            return None
        amounts, prices = None, spent.copy()
        if action.only_if or action.cost or action.choice:
            scope = Scope(self._state, name, next(iter(targets), None), targets, action=action.name)
            with suppress(FormulaError):  # it is left to fail in play, where that is counted
                if not _is_within_means(action, scope, prices):
                    return None
            targets, amounts = list(scope.targets), scope.choices
        if not is_aimed(action):
            targets = []
        elif action.targets == 1:
            targets = [self._chance.choice(targets)]
        else:
            targets = self._chance.sample(targets, min(int(action.targets), len(targets)))
        if self.is_stopped(name, action.name, targets):
            return None
        spent |= prices
        step = _ready(name, action.name, tuple(targets))
        return replace(step, amounts=amounts) if amounts else step

    def _friends(self, name: str, action: Action) -> list[str]:
        state = self._state
        if action.target != "ally":
            return [name] if action.target else []
        return [each for each in state.names if each != name and each not in self.enemies(name) and state.stands(each)]

    def _dice_drawn(self) -> int:
        return sum(sum(supply.drawn.values()) for supply in self._game.supplies.values())


def _is_within_means(action: Action, scope: Scope, prices: dict[str, int]) -> bool:
    """It gives `scope` the usual amounts, or else the least, and leaves it the targets that are allowed."""
    scope.state.begin_counting_terms()
    for choice in (each for each in action.choice if each.amount):
        least, most = bounds_of(choice, scope)
        amount = 1 if choice.default is None else choice.default
        amount = amount if most is None else min(amount, most)
        scope.choices[choice.name] = amount = amount if least is None else max(amount, least)
        if (most is not None and amount > most) or (amount < 1 and choice.default is None):
            return False
    if (condition := action.only_if) and scope.targets:
        allowed = [each for each in scope.targets if scope.branch(target=each).value(condition.tree)]
        if not allowed or (action.targets == "all" and len(allowed) < len(scope.targets)):
            return False
        scope.target, scope.targets = allowed[0], allowed
    elif condition and not scope.value(condition.tree):
        return False
    return not unpaid(action, scope, prices)


@lru_cache(maxsize=4096)
def _ready(name: str, action: str, targets: tuple[str, ...]) -> Declared:
    """A fighter's post goes by their name."""
    return Declared(action, targets, source=Source(post=name))


class _ReadyTurn(Turn):
    """An extra step is chosen only once it has been earned."""

    def __init__(self, actor: str, steps: tuple[Declared, ...], policy: BookPolicy) -> None:
        super().__init__(actor, {1: Part(steps)})
        self._policy = policy

    def part(self, number: int = 1) -> Part:
        if number not in self.parts:
            self.parts[number] = Part((self._policy.extra(self),))
        return self.parts[number]
