"""The tactical rules as the resolver sees them."""

from collections.abc import Mapping, Sequence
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

    def __init__(self) -> None:
        self._last_table: Table | None = None

    def play(self, scene: TacticalScene) -> Outcome:
        table = Table(scene)
        turns = table.turns()
        battle = set_up(scene, turns)
        play_round(battle)
        return outcome_of(table, turns, battle)

    def meaning(self, scene: TacticalScene, actor: str) -> str:
        # It is asked for fighter after fighter, and the GM's posts are to be read once for them all.
        table = self._last_table
        if table is None or table.scene is not scene:
            table = self._last_table = Table(scene)
        turn = table.declared(actor)
        return repr((turn.steps, [change.after for change in turn.changes]))

    def public_fighters(self, fighters: Sequence[TacticalFighter], options: TacticalOptions) -> list[dict[str, Any]]:
        return Audience(fighters, options).fighters()
