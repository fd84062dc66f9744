"""Which dice a rulebook's steps may ask for, as far as the book alone tells."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from roundkeeper_resolver.dice import Dice
from roundkeeper_resolver.rulesets.labels import purpose_of
from roundkeeper_resolver.rulesets.rulebook.book import Action, Book, Derived, Setting, Step
from roundkeeper_resolver.rulesets.rulebook.formulas.functions import FUNCTIONS
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import (
    Call,
    Comparison,
    Constant,
    DiceTerm,
    Name,
    Node,
    key_of,
)
from roundkeeper_resolver.rulesets.rulebook.names import names_of

Sides = int | None  # None: any, as when a field holds the dice
_LOOK_AT_FACES = frozenset({"best", "worst", "explode", "successes", "count"})


@dataclass(frozen=True)
class Needs:
    own: dict[str, frozenset[tuple[str, Sides]]]  # by action: the purpose and the sides of each roll of its doer's
    first: dict[str, frozenset[Sides]]  # by action: the sides of the first of those
    plain: dict[str, Dice]  # by action: its own `roll`, where that has just these dice
    answers: frozenset[tuple[str, Sides]]  # the rolls that answer another's action
    opposed: frozenset[str]  # the actions whose target has to roll

    def uses(self, action: str, sides: int) -> bool:
        return any(each in (None, sides) for _, each in self.own.get(action, ()))

    def may_answer(self, sides: int) -> bool:
        return any(each in (None, sides) for _, each in self.answers)


def purpose_for(step: Step, *, answers: bool) -> str:
    if not step.comment:
        return "defense" if answers else "attack"
    return purpose_of(step.comment[0]) or key_of(step.comment[0])


def looks_at_faces(step: Step) -> bool:
    """If it does not, a roll of which the forum shows only the total will do."""
    for node in (node for tree in trees_of(step) for node in tree.walk()):
        if isinstance(node, Call) and node.key in FUNCTIONS and FUNCTIONS[node.key].english in _LOOK_AT_FACES:
            return True
        if isinstance(node, Comparison) and "in" in node.signs:
            return True
    return False


@lru_cache(maxsize=64)
def needs_of(book: Book) -> Needs:
    own, first, answers, opposed = {}, {}, set(), set()
    for action in book.action:
        rolls = [each for step in book.steps_from(action) for each in _rolls(book, step, action.name in book.answers)]
        mine = [(purpose, sides) for purpose, sides, is_answer in rolls if not is_answer]
        own[action.name] = frozenset((purpose, each) for purpose, sides in mine for each in sides)
        first[action.name] = next((sides for _, sides in mine), frozenset())
        theirs = {(purpose, each) for purpose, sides, is_answer in rolls if is_answer for each in sides}
        answers |= theirs
        opposed |= {action.name} if theirs and action.name not in book.answers else set()
    for step in (step for trigger in book.trigger for step in book.steps_from(trigger)):
        answers |= {(purpose, each) for purpose, sides, _ in _rolls(book, step, True) for each in sides}
    plain = {action.name: dice for action in book.action if (dice := _plain_dice(book, action))}
    return Needs(own, first, plain, frozenset(answers), frozenset(opposed))


def _rolls(book: Book, step: Step, is_an_answer: bool) -> Iterator[tuple[str, frozenset[Sides], bool]]:
    if step.by == "program":
        return
    answers = is_an_answer or step.by == "target"
    rolled = [each.tree for each in step.before_roll] + ([step.roll.tree] if step.roll else [])
    if sides := frozenset(each for tree in rolled for each in _sides(book, tree)):
        yield purpose_for(step, answers=answers), sides, answers
    others = (tree for tree in trees_of(step) if tree not in rolled)
    if sides := frozenset(each for tree in others for each in _sides(book, tree)):
        yield "damage", sides, False


def trees_of(step: Step) -> Iterator[Node]:
    formulas = filter(None, [step.roll, *(outcome.when for outcome in step.outcome)])
    yield from (formula.tree for formula in formulas)
    yield from (effect.tree for effect in (*step.before_roll, *(each for one in step.results for each in one.do)))


def rolls_dice(book: Book, tree: Node) -> bool:
    return bool(list(_sides(book, tree)))


def _sides(book: Book, tree: Node) -> Iterator[Sides]:
    names, trees = names_of(book), [tree]
    for node in (node for each in trees for node in each.walk()):
        entry = meaning.entry if isinstance(node, Name) and (meaning := names.meanings.get(node.key)) else None
        if isinstance(node, DiceTerm):
            yield int(node.sides.value) if isinstance(node.sides, Constant) else None
        elif (isinstance(entry, Setting) and entry.kind == "dice") or (
            isinstance(node, Call) and node.key in names.tables_of_dice
        ):
            yield None
        elif isinstance(entry, Derived) and entry.formula.tree not in trees:
            trees.append(entry.formula.tree)


def _plain_dice(book: Book, action: Action) -> Dice | None:
    if any(rolls_dice(book, effect.tree) for effect in action.before_roll):
        return None
    if action.roll is None or action.by != "actor" or len(list(_sides(book, action.roll.tree))) != 1:
        return None
    nodes = list(action.roll.tree.walk())
    if any(isinstance(node, Call) and FUNCTIONS.get(node.key) is FUNCTIONS["explode"] for node in nodes):
        return None
    term = next((node for node in nodes if isinstance(node, DiceTerm)), None)
    if term and isinstance(term.count, Constant) and isinstance(term.sides, Constant):
        return Dice(int(term.count.value), int(term.sides.value))
    return None
