"""The tactical rules as the resolver sees them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from roundkeeper_resolver.records.outcomes import Outcome
from roundkeeper_resolver.rulesets.tactical.mechanics.round import play_round
from roundkeeper_resolver.rulesets.tactical.outcome import outcome_of
from roundkeeper_resolver.rulesets.tactical.public import Audience
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import COLUMNS, TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.staging import set_up
from roundkeeper_resolver.rulesets.tactical.steps import Action
from roundkeeper_resolver.rulesets.tactical.turns.orders import TacticalScene
from roundkeeper_resolver.rulesets.tactical.turns.table import Table


class Tactical:
    fighter = TacticalFighter
    options = TacticalOptions
    columns: Mapping[str, tuple[str, ...]] = COLUMNS
    actions: tuple[str, ...] = get_args(Action)

    def play(self, scene: TacticalScene) -> Outcome:
        table = Table(scene)
        turns = table.turns()
        battle = set_up(scene, turns)
        play_round(battle)
        return outcome_of(table, turns, battle)

    def meanings(self, scene: TacticalScene) -> Callable[[str], str]:
        table = Table(scene)

        def meaning(actor: str) -> str:
            turn = table.declared(actor)
            return repr((turn.steps, [change.after for change in turn.changes]))

        return meaning

    def public_fighters(self, fighters: Sequence[TacticalFighter], options: TacticalOptions) -> list[dict[str, Any]]:
        return Audience(fighters, options).fighters()
