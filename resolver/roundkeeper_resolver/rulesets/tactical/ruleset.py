"""The tactical rules as the resolver sees them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.records.rounds import Order
from roundkeeper_resolver.rulesets.portrayal import Arrow, Fields, Health
from roundkeeper_resolver.rulesets.tactical.arrows import arrows_for
from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Battle
from roundkeeper_resolver.rulesets.tactical.mechanics.round import play_round
from roundkeeper_resolver.rulesets.tactical.outcome import outcome_of
from roundkeeper_resolver.rulesets.tactical.public import Audience
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import COLUMNS, TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.staging import set_up, turns_at
from roundkeeper_resolver.rulesets.tactical.steps import ACTIONS, steps_of
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene, TacticalTurns
from roundkeeper_resolver.rulesets.views import ending
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Part, Turn

End = tuple[bool, str | None]  # whether the fight is over, and who has won


class Tactical:
    fighter: type[TacticalFighter] = TacticalFighter
    options: type[TacticalOptions] = TacticalOptions
    columns: Mapping[str, tuple[str, ...]] = COLUMNS
    actions: tuple[str, ...] = ACTIONS
    conditions: tuple[str, ...] = ("hidden", "cover", "exposed", "off_balance", "grappled_by", "jammed")
    entered: tuple[str, ...] = ("check", "damage")
    announces = True
    templates = "tactical"
    labels: Mapping[str, str] = {}
    own_fields = by_posts = False

    def turn_rules(self, scene: TacticalScene) -> TacticalTurns:
        return TacticalTurns(scene)

    def play(self, scene: TacticalScene) -> Outcome:
        rules = self.turn_rules(scene)
        table = Table(rules)
        turns = turns_at(table)
        battle, end = self.played(table, turns)
        return outcome_of(rules, table, turns, battle, self._audience(battle.as_now(), scene.options, battle), end)

    def played(self, table: Table, turns: Mapping[str, Turn], *, quiet: bool = False) -> tuple[Battle, End]:
        """`quiet`: it is played for its end alone."""
        battle = set_up(table.rules.scene, turns, quiet=quiet)
        play_round(battle)
        return battle, ending(battle.as_now())

    def meanings(self, scene: TacticalScene) -> Callable[[str, str | None], tuple[str, str]]:
        table = Table(self.turn_rules(scene))

        def meaning(actor: str, _: str | None) -> tuple[str, str]:
            turn = table.declared(actor)
            return _meaning(turn.part()), _meaning(turn.in_force().part())

        return meaning

    def health(self, fighter: Fields, options: Fields) -> Health | None:
        return Health("hp", fighter["hp"], fighter["hp"], fighter.get("max_hp"))

    def arrows(self, outcome: Outcome, orders: Sequence[Order]) -> list[Arrow]:
        return [arrow for declaration in outcome.declarations for arrow in arrows_for(declaration, outcome)]

    def public_fighters(self, fighters: Sequence[TacticalFighter], options: TacticalOptions) -> list[dict[str, Any]]:
        return self._audience(fighters, options).fighters()

    def ending(self, fighters: Sequence[TacticalFighter], scene: TacticalScene) -> tuple[bool, str | None]:
        return ending(fighters)

    def _audience(
        self, fighters: Sequence[TacticalFighter], options: TacticalOptions, battle: Battle | None = None
    ) -> Audience:
        return Audience(fighters, options)


def _meaning(part: Part) -> str:
    return repr((steps_of(part.steps), [steps_of(change.after) for change in part.changes]))
