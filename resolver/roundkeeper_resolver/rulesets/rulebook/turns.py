"""What the turn model needs to know of a rulebook."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from roundkeeper_resolver.dice import Dice, parse_dice
from roundkeeper_resolver.reading.steps import OTHER, Reading, Speaker, Step
from roundkeeper_resolver.records.posts import Roll
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.readings import Aim
from roundkeeper_resolver.records.rulings import Enter
from roundkeeper_resolver.rulesets.labels import OUTSIDE_THE_TURN, purpose_of
from roundkeeper_resolver.rulesets.rulebook.book import PASS, Action, Book
from roundkeeper_resolver.rulesets.rulebook.effects.needs import needs_of, purpose_for
from roundkeeper_resolver.rulesets.rulebook.effects.supply import SPARE
from roundkeeper_resolver.rulesets.rulebook.terms import lemmas_of
from roundkeeper_resolver.rulesets.rulebook.words import AGAIN, read_turn
from roundkeeper_resolver.turns.rules import TextKind, TurnRules
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.turn import NO_TARGET, Declared, Part, PostedRoll, Said, Source, Turn


class BookTurns(TurnRules[Any, Any]):
    idle = PASS
    wording = frozenset({AGAIN})
    retold_loosely = False

    def __init__(self, book: Book, scene: Scene[Any, Any], answering: frozenset[str] = frozenset()) -> None:
        """`answering` may have to roll against another's action, so a bare roll of theirs declares nothing."""
        super().__init__(scene)
        self.book, self.needs, self._answering = book, needs_of(book), answering
        main = book.main_action
        self.default = main.name if main else OTHER if OTHER in book.action_named else PASS
        self.aimed = frozenset(action.name for action in book.action if is_aimed(action))
        self.for_the_gm = frozenset({OTHER}) & book.action_named.keys()
        self.reactions = frozenset(book.answers)
        self.added_by_comments = frozenset(choice.name for action in book.action for choice in action.choice)
        self.repeated = next((action for action in book.action if action.again), None)
        self.has_extra, self.by_posts = self.repeated is not None, book.by_posts
        self.several_steps = not (book.strict_rolls or self.repeated)
        if self.several_steps:
            self.attacks = self.aimed | {self.default}
            self.exact = self.attacks - {self.default}
            self.defense = None if book.by_posts else SPARE
            self.answers = frozenset(purpose for purpose, _ in self.needs.answers)
        else:
            self.attacks = frozenset({self.default})

    def action_of(self, step: Step) -> Action | None:
        """None for a deed that the rules lack, and for a bare name or roll where they have no main action."""
        is_unknown = step.action is None and self.default == PASS
        return None if is_unknown else self.book.action_named.get(step.action or self.default)

    def read(self, text: str, speaker: Speaker, kind: TextKind) -> Reading:
        return read_turn(self.book, text, speaker, source=kind)

    def is_npc(self, name: str) -> bool:
        return bool(getattr(self.scene.fighters[name], "npc", False))

    def is_hostile(self, action: str) -> bool:
        own = self.book.action_named.get(action)
        return own is not None and own.target == "enemy" and action not in self.book.answers

    def may_be_hostile(self, action: str) -> bool:
        own = self.book.action_named.get(action)
        return action in (OTHER, self.default) or (own is not None and own.target == "anyone")

    def likely_targets(self, name: str, action: str) -> list[str]:
        own, fighters = self.book.action_named.get(action), self.scene.fighters.values()
        match own and own.target:
            case "fallen":
                return [one.name for one in fighters if one.out and one.withdrew != "fled"]
            case "anyone":
                return [one.name for one in fighters if not one.out]
            case "friend":
                return [name, *super().likely_targets(name, action)]
            case "enemy":  # an answer too, though it is not hostile
                return [one.name for one in fighters if not one.out and one.team != self.scene.fighters[name].team]
        return super().likely_targets(name, action)

    def purpose(self, comment: str) -> str | None:
        if self.book.strict_rolls or not comment:
            return None
        said = lemmas_of(comment) if self._own_comments else set()
        own = (purpose for words, purpose in self._own_comments if all(word & said for word in words))
        return next(own, None) or purpose_of(comment)

    def labelled(self, roll: PostedRoll, actor: str, read: Callable[[str], Said]) -> PostedRoll:
        if self.book.strict_rolls:
            return super().labelled(roll, actor, read)
        purpose = self.purpose(roll.source.words)
        said = read(roll.roll.comment.replace("урон", "удар").replace("Урон", "Удар"))
        if defence := next((step for step in said.steps if step.action in self.book.answers), None):
            is_both = len(roll.faces) > 1 and any(step.action == self.default for step in said.steps)  # «блок и атака»
            return replace(roll, said=Said((defence,)), purpose=None if is_both else "defense", for_own_turn=is_both)
        is_own = purpose not in OUTSIDE_THE_TURN and purpose not in self.answers
        sides = roll.dice.sides if roll.dice else 0
        if not (is_own and (step := said.first) and self._declares(step, labelled=purpose is not None)):
            said = Said()
        may_answer = purpose is None and not said and actor in self._answering and self.needs.may_answer(sides)
        fits = self.book.by_posts or self.default == OTHER or not {None, sides}.isdisjoint(self._first_sides)
        is_check = is_own and self.default != PASS and not may_answer and (bool(said) or (fits and purpose != "damage"))
        return replace(roll, said=said, purpose=purpose, for_own_turn=is_own, is_check=is_check)

    def answer_in(self, roll: PostedRoll) -> str | None:
        fitting = (purpose for purpose, sides in self.needs.answers if roll.dice and sides in (None, roll.dice.sides))
        return min(fitting, default=None) if self.several_steps else None

    def locks(self, roll: PostedRoll, steps: Sequence[Declared]) -> bool:
        if not self.several_steps:
            says = roll.said.first or next(iter(steps), None)
            wanted = self.dice_for(says.action if says else None) or self.dice_for(None)
            return roll.for_own_turn and (fits(roll, wanted) if wanted else bool(roll.faces))
        if not (steps and roll.for_own_turn):
            return False
        sides = roll.dice.sides if roll.dice else 0
        if any(
            (step.action or self.default) == OTHER or self.needs.uses(step.action or self.default, sides)
            for step in steps
        ):
            return True
        may_answer = roll.purpose is None and self.needs.may_answer(sides) and not self.book.by_posts
        return not may_answer and any(self.needs.uses(action.name, sides) for action in self.book.action)

    def order_queue(self, roll: Roll, orders: Mapping[str, Said]) -> tuple[Hashable, list[str]]:
        sides = dice.sides if (dice := parse_dice(roll.dice)) else 0
        if self.purpose(roll.comment) in OUTSIDE_THE_TURN:
            return ("answer", sides), list(orders)
        users = [name for name, said in orders.items() for one in said.steps if self._rolls_for(one, sides)]
        return ("own", sides), users

    def is_secret(self, roll: Roll) -> bool:
        sides = dice.sides if (dice := parse_dice(roll.dice)) else 0
        return self.default == OTHER or any(not {None, sides}.isdisjoint(each) for each in self.needs.first.values())

    def dice_for(self, action: str | None) -> Dice | None:
        return self.needs.plain.get(action or self.default)

    def is_extra(self, step: Step, place: int) -> bool:
        return AGAIN in step.choices

    def earns_extra(self, roll: PostedRoll | None) -> bool:
        if not (roll and self.repeated and self.repeated.again and roll.faces):
            return False
        return not self.repeated.again.faces or sum(roll.faces) in self.repeated.again.faces

    def enter(self, turn: Turn, ruling: Enter) -> None:
        if ruling.check is not None or ruling.damage is not None:
            raise BadInputError("invalid.book_outcome", place="rulings", actor=turn.actor)
        part = turn.part(1 if self.several_steps else ruling.step or 1)
        if self.several_steps and part.steps:
            steps, at = list(part.steps), min(ruling.step or len(part.steps), len(part.steps)) - 1
            steps[at] = replace(steps[at], entered=(*steps[at].entered, ruling))
            if ruling.success is not None and ruling.target and (steps[at].action or self.default) in self.aimed:
                steps[at] = replace(steps[at], targets=(ruling.target,), fault=None)
            part.steps = tuple(steps)
        if ruling.success is None or (self.several_steps and not part.steps and not ruling.target):
            turn.settled = True
        elif not (self.several_steps and part.steps):
            part.success = ruling.success
            if ruling.target:
                action = part.first.action if part.first and self.dice_for(part.first.action) else None
                source = Source(post=part.first.source.post if part.first else None)
                part.settle((Declared(action or self.default, (ruling.target,), source=source),))

    def gist(self, step: Declared) -> tuple[object, ...]:
        """What a mended typo leaves the same. Stored rulings and findings' ids depend on its exact form."""
        fault = step.fault if step.fault != NO_TARGET else None
        word = fault and (fault.word or "").casefold()
        doubt = fault and (word if fault.code == "unknown_target" else sorted(fault.candidates))
        gist: tuple[object, ...] = (step.action or self.default, step.target, fault and fault.code, doubt)
        how = step.targets[1:], sorted(step.choices - self.wording), sorted(step.amounts.items()), step.gist
        return (*gist, how) if any(how) else gist

    def meaning(self, turn: Turn) -> str:
        """The action, and every second thought after a roll. A roll or an extra action does not change it."""

        def ignored(part: Part) -> object:
            return part.ignored and self.gist(part.ignored.after[0])

        parts = sorted(turn.parts.items())
        changed = [(at, ignored(part), self.gist(part.steps[0])) for at, part in parts if part.changes]
        gists = [self.gist(step) for step in turn.part().steps]
        return repr((gists[0] if gists else None, changed, *gists[1:]))

    def _rolls_for(self, step: Declared, sides: int) -> bool:
        return self.needs.uses(step.action or self.default, sides)

    def _declares(self, step: Declared, *, labelled: bool) -> bool:
        """«Атака» or «урон» by itself only tells what the roll is for."""
        if step.action == OTHER:
            return self.default == OTHER and not labelled
        return bool(
            step.targets or step.choices or step.amounts or (not labelled and step.action != PASS) or step.candidates
        )

    @cached_property
    def _first_sides(self) -> frozenset[int | None]:
        return self.needs.first.get(self.default, frozenset())

    @cached_property
    def _own_comments(self) -> list[tuple[list[set[str]], str]]:
        steps = (*self.book.action, *self.book.step, *self.book.trigger)
        return [
            ([lemmas_of(word) for word in comment.split()], purpose_for(step, answers=False))
            for step in steps
            for comment in step.comment
            if comment.split() and purpose_of(comment) != purpose_for(step, answers=False)
        ]


def is_aimed(action: Action) -> bool:
    return action.target not in (None, "self") and action.targets != "all"


def aim_of(action: Action) -> Aim | None:
    return action.target if action.target != "self" and is_aimed(action) else None


def fits(roll: PostedRoll, dice: Dice) -> bool:
    """It is of just these dice, and showed possible faces."""
    return is_of(roll, dice) and bool(roll.faces)


def is_of(roll: PostedRoll, dice: Dice) -> bool:
    return roll.dice is not None and (roll.dice.count, roll.dice.sides) == (dice.count, dice.sides)
