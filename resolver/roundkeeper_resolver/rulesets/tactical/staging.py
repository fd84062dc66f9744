"""From turns as declared to a battle that is ready to be played."""

from collections import Counter
from collections.abc import Mapping

from roundkeeper_resolver.rulesets.tactical.mechanics.battle import Act, Battle, Combatant
from roundkeeper_resolver.rulesets.tactical.rolls.dealing import deal
from roundkeeper_resolver.rulesets.tactical.rolls.needs import needs_of
from roundkeeper_resolver.rulesets.tactical.rolls.supply import DiceSupply, Settled
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS, steps_of
from roundkeeper_resolver.rulesets.tactical.turns import TacticalScene
from roundkeeper_resolver.turns.table import Table
from roundkeeper_resolver.turns.turn import Declared, Turn


def turns_at(table: Table) -> dict[str, Turn]:
    """An absent fighter with no order passes."""
    fighters = table.rules.scene.fighters
    turns = {name: table.ruled(name) for name in fighters}
    for name, fighter in fighters.items():
        if fighter.absent and not fighter.out and not turns[name].part().steps:
            turns[name].part().steps = (Declared("pass"),)
    return turns


def set_up(scene: TacticalScene, turns: Mapping[str, Turn], *, quiet: bool = False) -> Battle:
    battle, die = Battle(scene.options, quiet=quiet), scene.options.check_die
    battle.withdrawals = scene.withdrawals
    for name, fighter in scene.fighters.items():
        turn = turns[name]
        steps = steps_of(turn.part().steps)
        dealt = deal(turn.rolls, list(needs_of(steps, fighter, scene.options)), fighter, die)
        dice = DiceSupply(fighter, scene.file.seed, dealt, _for_missing_rolls(scene, fighter, turn), die)
        combatant = battle.fighters[name] = Combatant(fighter, fighter, dice, fighter.actions, fighter.reactions)
        sorts: Counter[str] = Counter()
        for number, step in enumerate(steps, 1):
            sort = "attack" if step.action in ATTACKS else step.action
            sorts[sort] += 1
            combatant.acts.append(Act(battle, combatant, step, number, f"{sort}{sorts[sort]}", step.targets))
    return battle


def _for_missing_rolls(scene: TacticalScene, fighter: TacticalFighter, turn: Turn) -> Settled | None:
    """None: they are drawn."""
    if turn.draw:
        return None if turn.draw == "roll" else Settled(turn.draw)
    return None if fighter.npc or fighter.absent or scene.file.dice == "roundkeeper" else Settled.OWED
