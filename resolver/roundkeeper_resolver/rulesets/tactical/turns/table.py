"""Every fighter's turn in a scene."""

from functools import cached_property

from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS, Step
from roundkeeper_resolver.rulesets.tactical.turns.orders import Orders, TacticalScene
from roundkeeper_resolver.rulesets.tactical.turns.posted import posted_turn
from roundkeeper_resolver.rulesets.tactical.turns.ruled import apply_rulings
from roundkeeper_resolver.rulesets.tactical.turns.turn import Turn


class Table:
    def __init__(self, scene: TacticalScene) -> None:
        self.scene = scene
        self.orders = Orders(scene)

    def turns(self) -> dict[str, Turn]:
        """With the GM's rulings. An absent fighter who has no order passes."""
        turns = {name: self.declared(name) for name in self.scene.fighters}
        for name, turn in turns.items():
            apply_rulings(turn, self.scene.rulings_on(name), self.orders)
            if self.scene.fighters[name].absent and not turn.steps and not self.scene.fighters[name].out:
                turn.steps, turn.undeclared = (Step("pass"),), None
        return turns

    def declared(self, name: str) -> Turn:
        """As the posts and the announced orders have it."""
        fighter = self.scene.fighters[name]
        if fighter.npc:
            return self.orders.turn(name)
        attacked, rolls_count = name in self._attacked, self.scene.file.dice == "forum"
        turn = posted_turn(
            self.scene.posts[name], self.orders.speaker(name), attacked=attacked, rolls_count=rolls_count
        )
        if fighter.absent and not turn.steps:
            ordered = self.orders.turn(name)
            turn.steps, turn.rolls = ordered.steps, turn.rolls + ordered.rolls
        return turn

    @cached_property
    def _attacked(self) -> set[str]:
        npcs = (name for name, fighter in self.scene.fighters.items() if fighter.npc and not fighter.out)
        steps: list[Step] = []
        for name in npcs:
            turn = self.orders.turn(name)
            apply_rulings(turn, self.scene.rulings_on(name), self.orders)
            steps += turn.steps
        return {target for step in steps if step.action in ATTACKS for target in step.targets}
