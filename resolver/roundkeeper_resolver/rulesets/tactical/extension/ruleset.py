"""The tactical rules with a rulebook's additions, as the resolver sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Order
from roundkeeper_resolver.rulesets.portrayal import Arrow
from roundkeeper_resolver.rulesets.rulebook.arrows import arrows_by
from roundkeeper_resolver.rulesets.rulebook.book import Book
from roundkeeper_resolver.rulesets.rulebook.effects.state import State
from roundkeeper_resolver.rulesets.rulebook.play.ending import ending
from roundkeeper_resolver.rulesets.rulebook.play.round import Round
from roundkeeper_resolver.rulesets.rulebook.ruleset import columns_of, conditions_of, labels_of
from roundkeeper_resolver.rulesets.rulebook.sheet import fighter_record, options_record
from roundkeeper_resolver.rulesets.tactical.arrows import arrows_for
from roundkeeper_resolver.rulesets.tactical.extension import books
from roundkeeper_resolver.rulesets.tactical.extension.additions import BookAdditions
from roundkeeper_resolver.rulesets.tactical.extension.public import ExtendedAudience
from roundkeeper_resolver.rulesets.tactical.extension.rolls import SetAside
from roundkeeper_resolver.rulesets.tactical.extension.turns import ExtendedTurns
from roundkeeper_resolver.rulesets.tactical.extension.words import joined_vocabulary
from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Battle
from roundkeeper_resolver.rulesets.tactical.mechanics.round import play_round
from roundkeeper_resolver.rulesets.tactical.rolls.die import D10
from roundkeeper_resolver.rulesets.tactical.ruleset import End, Tactical
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import COLUMNS, TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.staging import set_up
from roundkeeper_resolver.rulesets.tactical.steps import ACTIONS
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene, TacticalTurns
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Turn


class ExtendedTactical(Tactical):
    def __init__(self, book: Book) -> None:
        self.book, joined = book, books.joined(book)
        self._books = {False: joined, True: books.with_open_figures(joined)}  # by the option `show_npc_figures`
        self._words = joined_vocabulary(book)
        self.fighter = cast(type[TacticalFighter], fighter_record(joined, TacticalFighter))
        self.options = cast(type[TacticalOptions], options_record(joined, TacticalOptions))
        self.options.check_die = books.check_die(book) or D10
        self.options.added_actions = {action.name: action.takes for action in joined.action}
        self.options.added_attacks = {each.name: each.label for each in joined.action if each.target == "enemy"}
        own = books.without_tacticals_fields(joined)
        self.columns = COLUMNS | {name: headers for name, headers in columns_of(own).items() if name not in COLUMNS}
        self.actions = (*ACTIONS, *joined.action_named)
        self.conditions = (*Tactical.conditions, *conditions_of(own))
        self.labels = labels_of(own)

    def turn_rules(self, scene: TacticalScene) -> ExtendedTurns:
        return ExtendedTurns(self._books[scene.options.show_npc_figures], self._words, scene)

    def played(self, table: Table, turns: Mapping[str, Turn], *, quiet: bool = False) -> tuple[Battle, End]:
        rules = cast(ExtendedTurns, table.rules)
        scene = rules.scene
        rolls = {name: SetAside(turn, rules) for name, turn in turns.items()}
        own = {name: replace(turn, rolls=rolls[name].left) for name, turn in turns.items()}
        battle, game = set_up(scene, own, quiet=quiet), Round(rules.of_the_book, quiet=quiet)
        game.state.keeps_losses = not scene.options.show_npc_figures
        defending = table.targets_of(TacticalTurns.defended)
        for name, supply in game.supplies.items():
            dice = battle.fighters[name].dice
            supply.for_answers = partial(rolls[name].for_answers, dice, defenses_too=name not in defending)
        battle.additions = additions = BookAdditions(game, battle, turns, rolls)
        play_round(battle)
        return battle, additions.ending

    def arrows(self, outcome: Outcome, orders: Sequence[Order]) -> list[Arrow]:
        arrows: list[Arrow] = []
        for one in outcome.declarations:
            is_added = one.action not in ACTIONS
            arrows += arrows_by(self._books[False], one, outcome) if is_added else arrows_for(one, outcome)
        return arrows

    def ending(self, fighters: Sequence[TacticalFighter], scene: TacticalScene) -> tuple[bool, str | None]:
        return ending(State(self._books[False], map(dict, fighters), dict(scene.options), scene.file.round))

    def _audience(
        self, fighters: Sequence[TacticalFighter], options: TacticalOptions, battle: Battle | None = None
    ) -> ExtendedAudience:
        book = books.without_tacticals_fields(self._books[options.show_npc_figures])
        lines = cast(BookAdditions, battle.additions).exchange.open_lines if battle else ()
        return ExtendedAudience(book, fighters, options, lines)
