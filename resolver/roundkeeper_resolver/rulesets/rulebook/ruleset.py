"""A rulebook as the resolver sees it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roundkeeper_resolver.records.fighters import Fighter, Options
from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import Order
from roundkeeper_resolver.records.rulings import Announce
from roundkeeper_resolver.rulesets.portrayal import Arrow, Fields, Health
from roundkeeper_resolver.rulesets.rulebook.arrows import arrows_in
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.health import health_of
from roundkeeper_resolver.rulesets.rulebook.play.by_posts import ByPosts
from roundkeeper_resolver.rulesets.rulebook.play.ending import ending
from roundkeeper_resolver.rulesets.rulebook.play.in_order import InOrder
from roundkeeper_resolver.rulesets.rulebook.play.outcome import outcome_of
from roundkeeper_resolver.rulesets.rulebook.play.public import shown_fighters
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.sheet import fighter_record, options_record
from roundkeeper_resolver.rulesets.rulebook.turns import BookTurns
from roundkeeper_resolver.turns.posted import posted_turn
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.table import Table

BookScene = Scene[Fighter, Options]
_NPC_HEADERS = ("НПС", "NPC", "Нпс", "Монстр")
_STATUS_HEADERS = ("Состояния", "Статусы", "Statuses")


class Rulebook:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.fighter, self.options = fighter_record(book), options_record(book)
        self.columns: Mapping[str, tuple[str, ...]] = columns_of(book)
        self.actions: tuple[str, ...] = tuple(book.action_named)
        self.conditions: tuple[str, ...] = conditions_of(book)
        self.entered: tuple[str, ...] = ()
        self.announces = False
        self.templates: str = book.summary
        self.labels: Mapping[str, str] = labels_of(book)
        self.own_fields, self.by_posts = book.own_fields, book.by_posts

    def turn_rules(self, scene: BookScene) -> BookTurns:
        return BookTurns(self.book, scene)

    def play(self, scene: BookScene) -> Outcome:
        if any(isinstance(ruling, Announce) for ruling in scene.rulings):
            raise BadInputError("invalid.book_announce", place="rulings")
        game = Round(self._rules_knowing_who_answers(scene))
        if scene.fighters:
            (ByPosts if self.by_posts else InOrder)(game).play()
        return outcome_of(game)

    def meanings(self, scene: BookScene) -> Callable[[str, str | None], tuple[str, str]]:
        rules = self._rules_knowing_who_answers(scene)
        table = Table(rules)

        def meaning(actor: str, post: str | None) -> tuple[str, str]:
            if not self.by_posts or rules.is_npc(actor):
                turn = table.declared(actor)
                return rules.meaning(turn), rules.meaning(turn.in_force())
            posts = [each for each in scene.posts[actor] if each.id == post] or scene.posts[actor]
            turns = (posted_turn(table.texts, actor, attacked=False, posts=[each]) for each in posts)
            said = [turn for turn in turns if turn.part().steps]
            return repr([rules.meaning(one) for one in said]), repr([rules.meaning(one.in_force()) for one in said])

        return meaning

    def health(self, fighter: Fields, options: Fields) -> Health | None:
        return health_of(self.book, fighter, options)

    def arrows(self, outcome: Outcome, orders: Sequence[Order]) -> list[Arrow]:
        return arrows_in(self.book, outcome, orders)

    def public_fighters(self, fighters: Sequence[Fighter], options: Options) -> list[dict[str, Any]]:
        return shown_fighters(self.book, fighters, options)

    def ending(self, fighters: Sequence[Fighter], scene: BookScene) -> tuple[bool, str | None]:
        return ending(State(self.book, map(dict, fighters), dict(scene.options), scene.file.round))

    def _rules_knowing_who_answers(self, scene: BookScene) -> BookTurns:
        rules = BookTurns(self.book, scene)
        if self.by_posts or not rules.needs.answers:
            return rules
        table = Table(rules)
        steps = [step for name in scene.fighters for step in table.ruled(name).part().steps]
        opposed = [step for step in steps if (step.action or rules.default) in rules.needs.opposed]
        is_at_all = any(not step.targets and not step.fault for step in opposed)
        names = scene.fighters if is_at_all else (name for step in opposed for name in step.targets)
        return BookTurns(self.book, scene, frozenset(names))


def columns_of(book: Book) -> dict[str, tuple[str, ...]]:
    columns = {field.name: tuple(field.header or [field.label]) for field in book.field}
    return (
        columns | ({"npc": _NPC_HEADERS} if book.npcs else {}) | ({"statuses": _STATUS_HEADERS} if book.status else {})
    )


def conditions_of(book: Book) -> tuple[str, ...]:
    flags = (field.name for field in book.field if field.kind == "flag")
    return (*flags, "statuses") if book.status else tuple(flags)


def labels_of(book: Book) -> dict[str, str]:
    """By phrase key. An entry with no word of its own keeps the catalogue's."""
    entries = {"field": book.field, "option": book.option, "status": book.status}
    labels = {f"{kind}.{each.name}": each.label for kind, group in entries.items() for each in group}  # type: ignore[attr-defined]
    for kind, settings in (("field", book.field), ("option", book.option)):
        for each in settings:
            labels |= {f"{kind}_value.{each.name}_{name}": (*words, name)[0] for name, words in each.values.items()}
    labels |= {f"step_choice.{choice.name}": choice.label for action in book.action for choice in action.choice}
    return {"ruleset": book.title, **labels, **{f"action.{action.name}": action.label for action in book.action}}
