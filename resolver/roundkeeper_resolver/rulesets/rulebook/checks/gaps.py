"""Looks for a roll that none of a step's outcomes takes, by playing the rules on made-up fighters.

Each total of each roll comes up in turn, so plain dice are tried in full. The fighters' numbers are sampled.
"""

from contextlib import suppress
from random import Random
from typing import Any

from roundkeeper_resolver.rulesets.rulebook.book import Action, Book, Choice, Setting, Step, Trigger
from roundkeeper_resolver.rulesets.rulebook.checks.mistake import MistakeError
from roundkeeper_resolver.rulesets.rulebook.checks.places import steps_of
from roundkeeper_resolver.rulesets.rulebook.effects.changes import Changer
from roundkeeper_resolver.rulesets.rulebook.effects.scope import Basis, Scope
from roundkeeper_resolver.rulesets.rulebook.effects.state import State, mark_key
from roundkeeper_resolver.rulesets.rulebook.formulas.terms import looked_at
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Constant, Effect, Formula, Node
from roundkeeper_resolver.rulesets.rulebook.formulas.values import FormulaError, Rolled, Value, number

_FEWEST_TRIALS, _MOST_TRIALS = 300, 3000
_MOST_TERMS = 300_000  # for a whole book, so that no book is slow to load
_LONGEST_TRIAL = 10  # steps
_ME, _OTHER = "A", "B"


def check_gaps(book: Book) -> None:
    firsts = [first for first in (*book.action, *book.trigger) if any(map(_is_open, book.steps_from(first)))]
    for first in firsts:
        trials = _Trials(book, first, _MOST_TERMS // len(firsts))
        trials.play()
        for path, step in steps_of(book):
            if missed := trials.missed.get(id(step)):
                last = (*path, "outcome", len(step.outcome) - 1)
                raise MistakeError("outcome_gap", last, name=step.label, values=_plainest(missed))


def _plainest(missed: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """The case with the smallest numbers. Where the outcomes look at one thing alone, its first few values."""
    cases = sorted(missed, key=lambda values: sum(abs(each) for each in values.values() if isinstance(each, int)))
    if len({name for values in cases for name in values}) > 1:
        return {name: [value] for name, value in cases[0].items()}
    return {name: list(dict.fromkeys(values[name] for values in cases if values))[:5] for name in cases[0]}


def _is_open(step: Step) -> bool:
    return bool(step.outcome and step.outcome[-1].when)


class _Trials:
    def __init__(self, book: Book, first: Step, terms: int) -> None:
        self._book, self._first, self._terms = book, first, terms
        self._random = Random(0)
        self._decks: dict[tuple[int, int, int], list[int]] = {}  # the totals that are still to come up
        whens = [each.when for step in book.steps_from(first) for each in step.outcome if each.when]
        constants = [node.value for when in whens for node in when.tree.walk() if isinstance(node, Constant)]
        near = {each + shift for each in constants if isinstance(each, int) for shift in (-1, 0, 1)}
        self._numbers = sorted(each for each in near | {*range(7), 10, 20} if each >= 0)
        self._texts = ["", *(each for each in constants if isinstance(each, str))]
        self._trials = _FEWEST_TRIALS
        self.missed: dict[int, list[dict[str, Any]]] = {}  # by step: the values with which no outcome held

    def play(self) -> None:
        for trial in range(_MOST_TRIALS):
            if trial >= self._trials or self._terms < 0:
                return
            with suppress(FormulaError):  # what fails for these fighters tells nothing of the outcomes
                self._trial()

    def _trial(self) -> None:
        book, first, pick = self._book, self._first, self._random.choice
        self._terms -= 10 + 2 * (len(book.field) + len(book.option) + len(book.status) + len(book.mark))
        options = {option.name: self._sample(option) for option in book.option}
        state = _Counted(book, map(self._fighter, (_ME, _OTHER)), options, pick([1, *filter(None, self._numbers)]))
        for name in (_ME, _OTHER):
            if book.action:
                state.declared[name], state.last_action[name] = (pick(book.action).name, _ME), pick(book.action).name
        state.left = allowed = self._terms
        self._changer, self._steps = Changer(state), 0
        scope = Scope(state, _ME, target=_OTHER, targets=[_OTHER], source=_OTHER, loss=1 + pick(self._numbers))
        try:
            for name in (_ME, _OTHER):
                self._changer.settle(name, None)
            if state.stands(_ME):
                if asking := [action for action in book.action if first.name in action.answered_by]:
                    asked = scope.branch(me=_OTHER, target=_ME)
                    asked.targets = [_ME]
                    self._begin(pick(asking), asked)
                    scope.variables = asked.variables
                self._begin(first, scope)
        finally:
            self._terms -= allowed - state.left

    def _fighter(self, name: str) -> dict[str, Any]:
        book, pick = self._book, self._random.choice
        return {
            **{"name": name, "side": name, "npc": book.npcs and pick([False, True])},
            **{field.name: self._sample(field) for field in book.field},
            **{mark_key(mark.name): pick([0, 1]) for mark in book.mark},
            "statuses": {status.name: pick([0, 0, 1, 2]) for status in book.status},
        }

    def _sample(self, setting: Setting) -> Value:
        if setting.kind == "number":
            least, most = _constant(setting.min), _constant(setting.max)
            value = self._random.choice(self._numbers)
            return min(max(value, value if least is None else least), value + abs(least or 0) if most is None else most)
        texts = list(setting.values) or self._texts
        return self._random.choice({"flag": [False, True], "dice": ["1d6"], "text": texts}[setting.kind])  # type: ignore[arg-type]

    def _amount(self, choice: Choice, scope: Scope) -> int:
        if not choice.amount:
            return self._random.choice([False, True])
        amount = self._random.choice(self._numbers)
        amount = max(amount, number(scope.value(choice.min.tree))) if choice.min else amount
        return min(amount, number(scope.value(choice.max.tree))) if choice.max else amount

    def _begin(self, first: Step, scope: Scope) -> None:
        if isinstance(first, Action):
            scope.action, scope.number = first.name, self._random.choice([1, 2]) if first.again else 1
            scope.choices = {choice.name: self._amount(choice, scope) for choice in first.choice}
        condition = first.only_if if isinstance(first, Action) else first.when if isinstance(first, Trigger) else None
        scope.dice = lambda count, sides, _: self._roll(first, count, sides)
        if condition is None or scope.value(condition.tree):
            self._step(first, scope)

    def _step(self, step: Step, scope: Scope) -> None:
        self._steps += 1
        if self._steps > _LONGEST_TRIAL:
            return
        scope.dice = lambda count, sides, _: self._roll(step, count, sides)
        self._apply(step.before_roll, scope)
        if step.roll:
            scope.last_roll = scope.value(step.roll.tree), Basis.NOTHING
        self._apply(step.do, scope)
        values: dict[Node, Value] = {}
        later = step.then
        for outcome in step.outcome:
            worked = scope.work_out(outcome.when.tree) if outcome.when else None
            if worked is None or worked.value:
                scope.result = outcome.name or scope.result
                self._apply(outcome.do, scope)
                later = [*outcome.then, *step.then]
                break
            values |= worked.values
        else:
            if step.outcome:
                self.missed.setdefault(id(step), []).append(looked_at(values))
                return
        last_roll = scope.last_roll
        for name in later:
            self._step(self._book.step_named[name], scope)
            scope.last_roll = last_roll

    def _apply(self, effects: list[Effect], scope: Scope) -> None:
        for effect in effects:
            self._changer.apply(effect, scope.work_out(effect.tree), scope, traced=False)

    def _roll(self, step: Step, count: int, sides: int) -> Rolled:
        deck = self._decks.setdefault((id(step), count, sides), [])
        if not deck:
            totals = range(count, count * sides + 1)
            deck += self._random.sample(totals, min(len(totals), _MOST_TRIALS))
            self._trials = max(self._trials, 3 * len(deck))
            self._terms -= len(deck) // 10
        self._terms -= count
        left, faces = deck.pop(), []
        for others in reversed(range(count)):
            faces.append(self._random.randint(max(1, left - others * sides), min(sides, left - others)))
            left -= faces[-1]
        return Rolled(faces, sides)


class _Counted(State):
    left = 0

    def spend(self, terms: int) -> None:
        self.left -= terms
        if self.left < 0:
            raise FormulaError("too_much_work")


def _constant(formula: Formula | None) -> int | None:
    return int(formula.text) if formula and formula.text.removeprefix("-").isdecimal() else None
