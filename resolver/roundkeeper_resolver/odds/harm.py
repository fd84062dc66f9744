"""Which of a rulebook's actions lead to victory, as far as their effects tell. No name is relied on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from roundkeeper_resolver.rulesets.rulebook.book import OTHER, Action, Book, Derived, Step, Trigger
from roundkeeper_resolver.rulesets.rulebook.effects.needs import trees_of
from roundkeeper_resolver.rulesets.rulebook.formulas.tree import Comparison, Constant, Effect, Name, Node, Unary
from roundkeeper_resolver.rulesets.rulebook.names import names_of

_KEPT = ("field", "status", "mark")


@dataclass(frozen=True)
class Repertoire:
    """A fighter takes an action of the first kind that they can use."""

    harmful: tuple[Action, ...]  # they put an enemy nearer to being out, or their doer nearer to a `win`
    preparing: tuple[Action, ...]  # they change what a harmful one needs of its doer, as reloading does
    hostile: tuple[Action, ...]  # the others that are aimed at an enemy
    stoppers: tuple[Trigger, ...]  # they may stop an action as it begins


@lru_cache(maxsize=64)
def repertoire_of(book: Book) -> Repertoire:
    reading = _Reading(book)
    actions = [each for each in book.action if each.name not in book.answers and each.target != "fallen"]
    harmful = [each for each in actions if reading.harms(each) or reading.scores(each)]
    starting = (each for each in book.trigger if each.on == "action_start")
    stoppers = [one for one in starting if any(each.stop for step in book.steps_from(one) for each in step.results)]
    needed = reading.keys_in(each.only_if.tree for each in harmful if each.only_if)
    needed |= {reading.key(cost.subject) for each in harmful for cost in each.cost}
    needed |= reading.keys_in(tree for each in stoppers for tree in reading.trees(each))
    others = [each for each in actions if each not in harmful]
    preparing = [each for each in others if reading.gives(each, needed)]
    hostile = [each for each in others if each.target == "enemy" and each.name != OTHER and each not in preparing]
    return Repertoire(tuple(harmful), tuple(preparing), tuple(hostile), tuple(stoppers))


class _Reading:
    def __init__(self, book: Book) -> None:
        self._book, self._meanings = book, names_of(book).meanings
        fatal = [win.when.tree for win in book.win if win.result == "lose"]
        fatal += [book.out_when.tree] if book.out_when else []
        self._winning = self.keys_in(win.when.tree for win in book.win if win.result == "win")
        # By field: the sign that brings a fighter nearer to being out, where the condition tells.
        self._fatal: dict[str, str | None] = dict.fromkeys([*self.keys_in(fatal), "out", "withdrew"])
        self._fatal |= {key: sign for tree in fatal for key, sign in self._fatal_signs(tree)}
        # Poison does its harm through a trigger.
        harming = [each for each in book.trigger if any(map(self._is_fatal, self._effects(each)))]
        self._through_triggers = self.keys_in(tree for each in harming for tree in self.trees(each))
        self._through_triggers -= self._fatal.keys()
        self._setting_off = {name for each in harming for name in each.actions}

    def key(self, name: Name) -> str:
        meaning = self._meanings.get(name.key)
        return meaning.name if meaning else name.key

    def keys_in(self, trees: Iterable[Node]) -> set[str]:
        """Of the fields, statuses and marks that the formulas read, through any values."""
        trees, keys = list(trees), set()
        for node in (node for tree in trees for node in tree.walk() if isinstance(node, Name)):
            meaning = self._meanings.get(node.key)
            if meaning and isinstance(meaning.entry, Derived) and meaning.entry.formula.tree not in trees:
                trees.append(meaning.entry.formula.tree)
            elif meaning.kind in _KEPT if meaning else self._book.own_fields:
                keys.add(self.key(node))
        return keys

    def trees(self, trigger: Trigger) -> list[Node]:
        own = [trigger.when.tree] if trigger.when else []
        return [*own, *(tree for step in self._book.steps_from(trigger) for tree in trees_of(step))]

    def harms(self, action: Action) -> bool:
        if action.target in ("ally", "friend", "self"):
            return False
        theirs = [each for each in self._effects(action) if self._is_on_another(each)]
        # In an answer, the attack's target is the doer.
        answers = (self._book.action_named[name] for name in action.answered_by)
        answering = (each for answer in answers for each in self._effects(answer))
        theirs += [each for each in answering if "target" not in self._owners(each)]
        if any(map(self._is_fatal, theirs)):
            return True
        is_indirect = any(self.key(each.subject) in self._through_triggers and _adds(each) for each in theirs)
        return action.target == "enemy" and (is_indirect or action.name in self._setting_off)

    def scores(self, action: Action) -> bool:
        """A `win` may well read the field that puts a fighter out, and healing does not win."""
        return self.gives(action, self._winning - self._fatal.keys())

    def gives(self, action: Action, keys: set[str]) -> bool:
        """It changes one of its doer's own fields that it does not pay with."""
        owners = {"target", "targets"} if action.target in ("self", "friend") else set()
        own = (each for each in self._effects(action) if self._owners(each) <= owners)
        paid = {self.key(each.subject) for each in action.cost}
        return any(self.key(each.subject) in keys - paid for each in own)

    def _effects(self, first: Step) -> Iterator[Effect]:
        for step in self._book.steps_from(first):
            yield from (*step.before_roll, *(effect for result in step.results for effect in result.do))

    def _owners(self, effect: Effect) -> set[str]:
        """The names by which it tells whom it changes. None for the doer."""
        nodes = effect.subject.owner.walk() if effect.subject.owner else ()
        return {self.key(node) for node in nodes if isinstance(node, Name)} - {"me"}

    def _is_on_another(self, effect: Effect) -> bool:
        owners = self._owners(effect)
        return bool(owners) and owners != {"allies"}

    def _is_fatal(self, effect: Effect) -> bool:
        key = self.key(effect.subject)
        if key not in self._fatal:
            return False
        if effect.sign != "=":
            return self._fatal[key] in (None, effect.sign)
        if isinstance(effect.tree, Name) and self.key(effect.tree) in ("yes", "no"):
            return self.key(effect.tree) == "yes" or self._fatal[key] == "-="
        # «цель.жизнь = макс(цель.жизнь - урон, 0)» harms, and «цель.жизнь = цель.предел» heals.
        signs = {sign for node in effect.tree.walk() for sign in getattr(node, "signs", ())}
        if self._fatal[key] == "-=":
            return not signs.isdisjoint("-/") or not _adds(effect)
        return _adds(effect) and (self._fatal[key] is None or "-" not in signs)

    def _fatal_signs(self, tree: Node, *, holds: bool = True) -> Iterator[tuple[str, str]]:
        """«жизнь == 0» and «раны >= стойкость» tell which way is the worse."""
        if isinstance(tree, Unary) and tree.sign == "not":
            yield from self._fatal_signs(tree.operand, holds=not holds)
        elif isinstance(tree, Name) and not holds:
            yield self.key(tree), "-="
        elif isinstance(tree, Comparison) and tree.signs[0] not in ("in", "!="):
            left, right = tree.operands[:2]
            is_low = tree.signs[0][0] == "<" or (tree.signs[0] == "==" and _is_zero(right))
            for side, falls in ((left, is_low), (right, not is_low and not _is_zero(left))):
                if isinstance(side, Name):
                    yield self.key(side), "-=" if falls == holds else "+="
        else:
            for child in tree.children():
                yield from self._fatal_signs(child, holds=holds)


def _is_zero(node: Node) -> bool:
    return isinstance(node, Constant) and not node.value


def _adds(effect: Effect) -> bool:
    return effect.sign != "-=" and not _is_zero(effect.tree)
