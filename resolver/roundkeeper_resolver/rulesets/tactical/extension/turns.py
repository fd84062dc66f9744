"""What the turn model needs to know of a rulebook's actions among tactical's."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

from roundkeeper_resolver.dice import parse_dice
from roundkeeper_resolver.names.words import split_words
from roundkeeper_resolver.reading.steps import Reading, Speaker
from roundkeeper_resolver.reading.vocabulary import Vocabulary
from roundkeeper_resolver.records.posts import Roll
from roundkeeper_resolver.records.readings import Aim
from roundkeeper_resolver.rulesets.labels import OUTSIDE_THE_TURN, purpose_of
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.turns import BookTurns, aim_of
from roundkeeper_resolver.rulesets.tactical.extension.words import read_turn
from roundkeeper_resolver.rulesets.tactical.steps import Step
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene, TacticalTurns
from roundkeeper_resolver.turns.rules import TextKind
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Said

_FOR_ACTION = "action "


def purpose_for_action(name: str) -> str:
    """Of a roll whose comment names this added action."""
    return _FOR_ACTION + name


def _spaced(text: str) -> str:
    """So that only whole words are found in it."""
    return f" {' '.join(word.key for word in split_words(text))} "


class ExtendedTurns(TacticalTurns):
    def __init__(self, book: Book, words: Vocabulary, scene: TacticalScene) -> None:
        super().__init__(scene)
        self.book, self._words, self.of_the_book = book, words, BookTurns(book, scene)
        self.needs = self.of_the_book.needs
        self.standalone = frozenset(book.action_named)
        self.added_by_comments = self.of_the_book.added_by_comments
        self.aimed = TacticalTurns.aimed | self.of_the_book.aimed
        self.defended = TacticalTurns.defended | self.needs.opposed
        answering = (each for each in (*book.trigger, *book.step) if each.comment and each.by != "program")
        own = {purpose for purposes in self.needs.own.values() for purpose, _ in purposes}
        comments = {self.of_the_book.purpose(each.comment[0]) or "" for each in answering} - own
        self.answers = (TacticalTurns.answers | self.of_the_book.answers | comments) - {"attack", "check", "damage"}
        self.asking = TacticalTurns.asking | {
            action.name
            for action in book.action
            if any(result.ask for step in book.steps_from(action) for result in step.results)
        }

    def in_scene(self, scene: TacticalScene) -> "ExtendedTurns":
        return ExtendedTurns(self.book, self._words, scene)

    def read(self, text: str, speaker: Speaker, kind: TextKind) -> Reading:
        return read_turn(self.book, self._words, text, speaker, kind)

    def aim_of(self, step: Step) -> Aim | None:
        added = self.book.action_named.get(step.action)
        return aim_of(added) if added else super().aim_of(step)

    def may_be_hostile(self, action: str) -> bool:
        return super().may_be_hostile(action) or self.of_the_book.may_be_hostile(action)

    def likely_targets(self, name: str, action: str) -> list[str]:
        if action in self.standalone:
            return self.of_the_book.likely_targets(name, action)
        return super().likely_targets(name, action)

    def purpose(self, comment: str) -> str | None:
        return self.of_the_book.purpose(comment)

    def labelled(self, roll: PostedRoll, actor: str, read: Callable[[str], Said]) -> PostedRoll:
        words, purpose = roll.source.words, self.purpose(roll.source.words)
        if purpose != purpose_of(words):  # one of the book's `comment`s
            return replace(roll, purpose=purpose, for_own_turn=purpose not in self.answers)
        if self.standalone and words and purpose not in OUTSIDE_THE_TURN:
            if says := next((step for step in read(roll.roll.comment).steps if step.action in self.standalone), None):
                said, own = Said((replace(says, source=roll.source),)), purpose_for_action(says.action or "")
                return replace(roll, said=said, purpose=own, names=says.targets, is_check=True)
            if titled := next((each for each in self.book.action if _spaced(each.label) in _spaced(words)), None):
                return replace(roll, purpose=purpose_for_action(titled.name))
        return super().labelled(roll, actor, read)

    def locks(self, roll: PostedRoll, steps: Sequence[Declared]) -> bool:
        sides = roll.dice.sides if roll.dice else 0
        if roll.purpose is None and any(self.needs.uses(step.action or "", sides) for step in steps):
            return True
        only_answers = roll.purpose is None and sides != self.scene.options.check_die and self.needs.may_answer(sides)
        return super().locks(roll, steps) and not (only_answers and not self._may_be_damage(steps))

    def order_queue(self, roll: Roll, orders: Mapping[str, Said]) -> tuple[Hashable, list[str]]:
        sort, takers = super().order_queue(roll, orders)
        sides = dice.sides if (dice := parse_dice(roll.dice)) else 0
        users = [
            name for name, said in orders.items() for step in said.steps if self.needs.uses(step.action or "", sides)
        ]
        if sort != "damage" or not users or (takers and purpose_of(roll.comment) == "damage"):
            return sort, takers
        armed = [name for name in takers if any(each.sides == sides for each in self.scene.fighters[name].damage_dice)]
        return sides, sorted([*users, *armed], key=list(orders).index)

    def is_secret(self, roll: Roll) -> bool:
        return super().is_secret(roll) or self.of_the_book.is_secret(roll)

    def _may_be_damage(self, steps: Sequence[Declared]) -> bool:
        return any((step.action or self.default) in self.attacks for step in steps)
